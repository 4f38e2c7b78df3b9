# Published figures of "Sheaves and garden-path sentences". None is computed here.
paper: Wang and Sadrzadeh

grid: &grid
  needs: the signalling fraction of this model and parser, with the default settings, as in `make papers`
no_means: &no_means
  not_testable: >-
    Sturt et al.'s 16 cell means are not public. Add them to sturt1999 as condition means to test this,
    with the grid of `make papers`. The fang2021 rows run the same analysis on other readers.
  if_differs: The paper does not say how masks are filled, how many completions it used, or how it sums a region.
table_1: &table_1
  <<: *no_means
  tolerance: 0.1
# The paper calls its correlations strong. 0.5 is the customary bound for that.
beside_table_1: &beside_table_1
  <<: *grid
  rule: above
  bound: 0.5
  if_differs: These are 17 other readers, on reworded items.
table_2: &table_2
  <<: *no_means
  tolerance: 20
calibrated: &calibrated
  needs: GPT-2 surprisal, and the signalling fraction of bert-base-cased with en_core_web_trf on natural_stories
significant: &significant
  <<: *grid
  rule: below
  bound: 0.05
  if_differs: The test moves with choices that the paper does not state. See `signalling_sensitivity`.
not_significant: &not_significant
  <<: *significant
  rule: above

figures:
  wang_r_sturt1999_distilbert_sm:
    <<: *table_1
    claim: "Table 1: r of SF with Sturt's reading times (distilbert, sm)"
    published: 0.64
  wang_r_sturt1999_base_sm:
    <<: *table_1
    claim: "Table 1: r of SF with Sturt's reading times (bert-base, sm)"
    published: 0.8
  wang_r_sturt1999_large_sm:
    <<: *table_1
    claim: "Table 1: r of SF with Sturt's reading times (bert-large, sm)"
    published: 0.79
  wang_r_sturt1999_distilbert_lg:
    <<: *table_1
    claim: "Table 1: r of SF with Sturt's reading times (distilbert, lg)"
    published: 0.63
  wang_r_sturt1999_base_lg:
    <<: *table_1
    claim: "Table 1: r of SF with Sturt's reading times (bert-base, lg)"
    published: 0.79
  wang_r_sturt1999_large_lg:
    <<: *table_1
    claim: "Table 1: r of SF with Sturt's reading times (bert-large, lg)"
    published: 0.78
  wang_r_sturt1999_distilbert_trf:
    <<: *table_1
    claim: "Table 1: r of SF with Sturt's reading times (distilbert, trf)"
    published: 0.67
  wang_r_sturt1999_base_trf:
    <<: *table_1
    claim: "Table 1: r of SF with Sturt's reading times (bert-base, trf)"
    published: 0.78
  wang_r_sturt1999_large_trf:
    <<: *table_1
    claim: "Table 1: r of SF with Sturt's reading times (bert-large, trf)"
    published: 0.76
  wang_r_fang2021_distilbert_sm:
    <<: *beside_table_1
    claim: "Beside Table 1: r of SF with fang2021's cell means is strong (distilbert, sm)"
  wang_r_fang2021_base_sm:
    <<: *beside_table_1
    claim: "Beside Table 1: r of SF with fang2021's cell means is strong (bert-base, sm)"
  wang_r_fang2021_large_sm:
    <<: *beside_table_1
    claim: "Beside Table 1: r of SF with fang2021's cell means is strong (bert-large, sm)"
  wang_r_fang2021_distilbert_lg:
    <<: *beside_table_1
    claim: "Beside Table 1: r of SF with fang2021's cell means is strong (distilbert, lg)"
  wang_r_fang2021_base_lg:
    <<: *beside_table_1
    claim: "Beside Table 1: r of SF with fang2021's cell means is strong (bert-base, lg)"
  wang_r_fang2021_large_lg:
    <<: *beside_table_1
    claim: "Beside Table 1: r of SF with fang2021's cell means is strong (bert-large, lg)"
  wang_r_fang2021_distilbert_trf:
    <<: *beside_table_1
    claim: "Beside Table 1: r of SF with fang2021's cell means is strong (distilbert, trf)"
  wang_r_fang2021_base_trf:
    <<: *beside_table_1
    claim: "Beside Table 1: r of SF with fang2021's cell means is strong (bert-base, trf)"
  wang_r_fang2021_large_trf:
    <<: *beside_table_1
    claim: "Beside Table 1: r of SF with fang2021's cell means is strong (bert-large, trf)"
  wang_r_over_word_count:
    <<: *grid
    claim: "Beside Table 1: SF's best r on fang2021 in this build, minus that of a region's word count"
    rule: above
    bound: 0
    if_differs: Longer regions take longer to read, and sum more fractions.
  wang_ms_sturt1999_in_sample_base_trf_nps:
    <<: *table_2
    claim: "Table 2: SF's NP/S effect in ms, fitted in sample (bert-base, trf)"
    published: 63
  wang_ms_sturt1999_in_sample_base_trf_npz:
    <<: *table_2
    claim: "Table 2: SF's NP/Z effect in ms, fitted in sample (bert-base, trf)"
    published: 110
  wang_quoted_surprisal_nps:
    claim: "Table 2: surprisal's NP/S effect in ms"
    published: 24
    not_testable: The paper quotes this from van Schijndel and Linzen (2018), whose model is not run here.
  wang_quoted_surprisal_npz:
    claim: "Table 2: surprisal's NP/Z effect in ms"
    published: 30
    not_testable: The paper quotes this from van Schijndel and Linzen (2018), whose model is not run here.
  wang_error_under_surprisal:
    <<: *calibrated
    claim: "SF predicts Sturt's effects better than surprisal: ms less error, both calibrated on other text"
    rule: above
    bound: 0
    if_differs: The paper fits SF to the very reading times that it predicts, and quotes surprisal's figures.
  wang_underestimates:
    <<: *calibrated
    claim: "SF underestimates the effects: its largest share of Sturt's, calibrated on other text"
    rule: below
    bound: 1
  wang_p_distilbert_sm:
    <<: *significant
    claim: "Table 3: p for NP/Z against NP/S (distilbert, sm)"
    published: 0.03
  wang_p_base_sm:
    <<: *significant
    claim: "Table 3: p for NP/Z against NP/S (bert-base, sm)"
    published: 0.01
  wang_p_large_sm:
    <<: *not_significant
    claim: "Table 3: p for NP/Z against NP/S (bert-large, sm)"
    published: 0.09
  wang_p_distilbert_lg:
    <<: *significant
    claim: "Table 3: p for NP/Z against NP/S (distilbert, lg)"
    published: 0.02
  wang_p_base_lg:
    <<: *significant
    claim: "Table 3: p for NP/Z against NP/S (bert-base, lg)"
    published: 0.04
  wang_p_large_lg:
    <<: *not_significant
    claim: "Table 3: p for NP/Z against NP/S (bert-large, lg)"
    published: 0.24
  wang_p_distilbert_trf:
    <<: *not_significant
    claim: "Table 3: p for NP/Z against NP/S (distilbert, trf)"
    published: 0.39
  wang_p_base_trf:
    <<: *significant
    claim: "Table 3: p for NP/Z against NP/S (bert-base, trf)"
    published: 0.0001
  wang_p_large_trf:
    <<: *significant
    claim: "Table 3: p for NP/Z against NP/S (bert-large, trf)"
    published: 0.01
  wang_npz_larger:
    claim: "SF's effect is larger for NP/Z than for NP/S: the smallest difference in the grid"
    needs: all nine runs of the grid, as in `make papers`
    rule: above
    bound: 0
  wang_p_corrected:
    <<: *significant
    claim: "SF can separate NP/Z from NP/S: the grid's smallest p with Holm's correction"
    needs: all nine runs of the grid, as in `make papers`
  wang_p_other_choices:
    <<: *significant
    claim: "That test holds under other unstated choices: their largest p"
    needs: signalling-fraction entries with another seed, fill or full_stop, as in `make papers`
  wang_p_surprisal:
    <<: *not_significant
    claim: "Surprisal cannot separate NP/Z from NP/S: p for GPT-2"
    needs: GPT-2 surprisal on sturt1999
    if_differs: The paper takes this from a study of other language models.
