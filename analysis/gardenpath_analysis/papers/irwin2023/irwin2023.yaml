# Figures as Irwin, Wilson and Marantz published them, with percentages as proportions. None is computed here.
# docs/methods-comprehension.md explains the tolerances.
paper: Irwin, Wilson and Marantz (2023)

rules:
  - &models
    tolerance: 0.03
    needs: the study irwin2023
    if_differs: The authors accepted some answers that their key lacks, and the strict rule does not.
  - &people
    <<: *models
    if_differs: The paper's scoring of typed answers was not released. Ours is the lenient rule.
  - &released
    <<: *models
    tolerance: 0.001
    if_differs: The released answers, codes and scores do not give the printed cell.
  - &claim
    needs: the study irwin2023
  - &bert_base
    tolerance: 0.03
    needs: the studies ewt_propbank and irwin2023, and a roles entry for bert-base-uncased
    if_differs: &corpus >-
      Our probes learn from the English Web Treebank, because the paper's Penn Treebank is not free, and are
      tested on unseen documents. That is a likely cause, which cannot be checked without that corpus.
  - &bert_large
    <<: *bert_base
    needs: a roles entry for bert-large-uncased, which `make papers` has
  - &roberta_base
    tolerance: 0.03
    needs: the studies ewt_propbank and irwin2023, and a roles entry for roberta-base
    if_differs: >-
      The released code loads RoBERTa with BERT's tokenizer and model class, and ours loads it correctly. Our
      probes also learn from another corpus.
  - &roberta_large
    <<: *roberta_base
    needs: a roles entry for roberta-large, which `make papers` has
  - &misloaded
    tolerance: 0.03
    needs: "a roles entry for roberta-base with `loading: as_released`, which `make papers` has"
    if_differs: *corpus
  - &reversed >-
    Ours goes the other way. The second entity is an object in garden paths, and is followed by a verb in local
    coherence. The probes learn from different corpora, but the cause is not known.
  - &control_fault >-
    The released code scores the role probe on the control labels, where it is at chance. Ours scores a
    probe that was trained on them.

figures:
  # Table 1. The participants' figure for a question type is the mean of its four printed cells.
  irwin_mean_bert_base: {<<: *models, published: 0.785, claim: "Table 1: mean accuracy of BERT-base"}
  irwin_mean_bert_large: {<<: *models, published: 0.824, claim: "Table 1: mean accuracy of BERT-large"}
  irwin_mean_roberta_base: {<<: *models, published: 0.801, claim: "Table 1: mean accuracy of RoBERTa-base"}
  irwin_mean_roberta_large: {<<: *models, published: 0.828, claim: "Table 1: mean accuracy of RoBERTa-large"}
  irwin_mean_people: {<<: *people, published: 0.821, claim: "Table 1: mean accuracy of people"}
  irwin_people_agent_matrix: {<<: *people, published: 0.929, tolerance: 0.05,
    claim: "Table 1: people on Agent Matrix questions"}
  irwin_people_patient_matrix: {<<: *people, published: 0.915, tolerance: 0.05,
    claim: "Table 1: people on Patient Matrix questions"}
  irwin_people_ambiguous_argument: {<<: *people, published: 0.806, tolerance: 0.05,
    claim: "Table 1: people on Ambiguous Argument questions"}
  irwin_people_matrix_action: {<<: *people, published: 0.715, tolerance: 0.05,
    claim: "Table 1: people on Matrix Action questions"}
  irwin_people_embedded_action: {<<: *people, published: 0.769, tolerance: 0.05,
    claim: "Table 1: people on Embedded Action questions"}
  irwin_hardest_cell_bert_base: {<<: *models, published: 0.3, tolerance: 0.05,
    claim: "Table 1: BERT-base on Matrix Action in ambiguous garden paths"}
  irwin_hardest_cell_bert_large: {<<: *models, published: 0.025, tolerance: 0.05,
    claim: "Table 1: BERT-large on Matrix Action in ambiguous garden paths"}
  irwin_hardest_cell_roberta_base: {<<: *models, published: 0.325, tolerance: 0.05,
    claim: "Table 1: RoBERTa-base on Matrix Action in ambiguous garden paths"}
  irwin_hardest_cell_roberta_large: {<<: *models, published: 0.175, tolerance: 0.05,
    claim: "Table 1: RoBERTa-large on Matrix Action in ambiguous garden paths"}
  irwin_hardest_cell_people: {<<: *people, published: 0.323, tolerance: 0.1,
    claim: "Table 1: people on Matrix Action in ambiguous garden paths"}

  # Cells that are not multiples of 1/40. The two miscoded rows should reproduce them to the last digit.
  irwin_released_patient_matrix_LC-A_bert_base: {<<: *released, published: 0.683,
    claim: "Table 1: BERT-base on Patient Matrix, LC-A, with the released codes and scores"}
  irwin_released_patient_matrix_LC-A_bert_large: {<<: *released, published: 0.805,
    claim: "Table 1: BERT-large on Patient Matrix, LC-A, with the released codes and scores"}
  irwin_released_patient_matrix_LC-A_roberta_base: {<<: *released, published: 0.805,
    claim: "Table 1: RoBERTa-base on Patient Matrix, LC-A, with the released codes and scores"}
  irwin_released_patient_matrix_LC-A_roberta_large: {<<: *released, published: 0.902,
    claim: "Table 1: RoBERTa-large on Patient Matrix, LC-A, with the released codes and scores"}
  irwin_released_agent_matrix_LC-U_bert_base: {<<: *released, published: 0.949,
    claim: "Table 1: BERT-base on Agent Matrix, LC-U, with the released codes and scores"}
  irwin_released_agent_matrix_LC-U_bert_large: {<<: *released, published: 0.923,
    claim: "Table 1: BERT-large on Agent Matrix, LC-U, with the released codes and scores"}
  irwin_released_agent_matrix_LC-U_roberta_base: {<<: *released, published: 0.872,
    claim: "Table 1: RoBERTa-base on Agent Matrix, LC-U, with the released codes and scores"}
  irwin_released_agent_matrix_LC-U_roberta_large: {<<: *released, published: 0.872,
    claim: "Table 1: RoBERTa-large on Agent Matrix, LC-U, with the released codes and scores"}

  # Section 4.2.
  irwin_structure_people: {<<: *people, published: 0.149,
    if_differs: "The paper's own Table 1 gives 0.065. The text's 0.149 is also its figure for the models' gain from
      'who was'.", claim: "People's gain from garden path to local coherence"}
  irwin_structure_models: {<<: *models, published: 0.155,
    claim: "The models' mean gain from garden path to local coherence"}
  irwin_structure_bert_large: {<<: *models, published: 0.088,
    claim: "BERT-large's gain from garden path to local coherence"}
  irwin_structure_roberta_large: {<<: *models, published: 0.205,
    claim: "RoBERTa-large's gain from garden path to local coherence"}
  irwin_ambiguity_people: {<<: *people, published: 0.133, claim: "People's gain from 'who was'"}
  irwin_ambiguity_models: {<<: *models, published: 0.149, claim: "The models' mean gain from 'who was'"}
  irwin_ambiguity_bert_large: {<<: *models, published: 0.132, claim: "BERT-large's gain from 'who was'"}
  irwin_ambiguity_roberta_large: {<<: *models, published: 0.159, claim: "RoBERTa-large's gain from 'who was'"}
  irwin_same_effects_as_people: {<<: *claim, rule: above, bound: 0.05,
    if_differs: "The paper compares means without a test. In the logistic models, at least one model's effect differs
      from people's.",
    claim: "Structure and ambiguity affect models as they do people (smallest p of a difference,
      Bonferroni-corrected)"}
  irwin_best_lead_over_people: {<<: *claim, rule: below, bound: 0,
    if_differs: "The paper has no test, and scores people and models differently. Here one lenient rule scores both.",
    claim: "No model is reliably more accurate than people (highest lower limit of a model's lead)"}
  irwin_weakest_drop_agent_matrix: {<<: *claim, rule: above, bound: 0,
    if_differs: "The interval of at least one model includes no drop.",
    claim: "Every model fails Agent Matrix questions on ambiguous garden paths (lowest lower limit of the drop from
      local coherence)"}
  irwin_weakest_drop_matrix_action: {<<: *claim, rule: above, bound: 0,
    if_differs: "The interval of at least one model includes no drop.",
    claim: "Every model fails Matrix Action questions on ambiguous garden paths (lowest lower limit of the drop from
      local coherence)"}
  irwin_people_drop_matrix_action: {<<: *people, rule: above, bound: 0,
    claim: "People fail Matrix Action questions on ambiguous garden paths (lower limit of the drop from local
      coherence)"}
  irwin_structure_agent_matrix_people: {<<: *people, published: 0.002, tolerance: 0.05,
    claim: "People do not fail Agent Matrix questions (drop from local coherence to garden path, from Table 1)"}
  irwin_gain_size_bert: {<<: *models, published: 0.039, claim: "Gain of BERT-large over BERT-base"}
  irwin_gain_size_roberta: {<<: *models, published: 0.027, claim: "Gain of RoBERTa-large over RoBERTa-base"}
  irwin_gain_roberta_over_bert_base: {<<: *models, published: 0.016, claim: "Gain of RoBERTa-base over BERT-base"}
  irwin_gain_roberta_over_bert_large: {<<: *models, published: 0.004, claim: "Gain of RoBERTa-large over BERT-large"}
  irwin_below_squad_size_bert: {<<: *claim, published: 0.085, rule: below, bound: 0.085,
    if_differs: "With 40 items, the interval includes the SQuAD gain.",
    claim: "BERT-large over BERT-base gains less than on SQuAD 2.0 (the SQuAD gain, and our upper limit)"}
  irwin_below_squad_size_roberta: {<<: *claim, published: 0.053, rule: below, bound: 0.053,
    if_differs: "With 40 items, the interval includes the SQuAD gain.",
    claim: "RoBERTa-large over RoBERTa-base gains less than on SQuAD 2.0 (the SQuAD gain, and our upper limit)"}
  irwin_below_squad_roberta_over_bert_base: {<<: *claim, published: 0.076, rule: below, bound: 0.076,
    if_differs: "With 40 items, the interval includes the SQuAD gain.",
    claim: "RoBERTa-base over BERT-base gains less than on SQuAD 2.0 (the SQuAD gain, and our upper limit)"}
  irwin_below_squad_roberta_over_bert_large: {<<: *claim, published: 0.044, rule: below, bound: 0.044,
    if_differs: "With 40 items, the interval includes the SQuAD gain.",
    claim: "RoBERTa-large over BERT-large gains less than on SQuAD 2.0 (the SQuAD gain, and our upper limit)"}
  irwin_copying_errors_models: {<<: *claim, rule: above, bound: 0.25,
    if_differs: "Most of their errors are of other types.",
    claim: "Models often repeat the sentence or a non-constituent (mean share of their errors)"}
  irwin_copying_errors_people: {<<: *claim, published: 0, tolerance: 0.02, if_differs: "Some released answers do.",
    claim: "People never repeat the sentence or a non-constituent (share of their errors)"}

  # Table 2, at the paper's best layer and at the layer selected in this build.
  irwin_layer_goal_bert_base: {<<: *bert_base, published: 9, tolerance: 2, claim: "Table 2: best layer of BERT-base"}
  irwin_accuracy_agent_bert_base: {<<: *bert_base, published: 0.8492, claim: "Table 2: Agent accuracy of BERT-base"}
  irwin_selectivity_agent_bert_base: {<<: *bert_base, published: 0.3456, if_differs: *control_fault,
    claim: "Table 2: Agent selectivity of BERT-base"}
  irwin_accuracy_goal_bert_base: {<<: *bert_base, published: 0.7596, claim: "Table 2: Goal accuracy of BERT-base"}
  irwin_selectivity_goal_bert_base: {<<: *bert_base, published: 0.2804, if_differs: *control_fault,
    claim: "Table 2: Goal selectivity of BERT-base"}
  irwin_layer_goal_bert_large: {<<: *bert_large, published: 17, tolerance: 4,
    claim: "Table 2: best layer of BERT-large"}
  irwin_accuracy_agent_bert_large: {<<: *bert_large, published: 0.8444,
    claim: "Table 2: Agent accuracy of BERT-large"}
  irwin_selectivity_agent_bert_large: {<<: *bert_large, published: 0.3272, if_differs: *control_fault,
    claim: "Table 2: Agent selectivity of BERT-large"}
  irwin_accuracy_goal_bert_large: {<<: *bert_large, published: 0.7512, claim: "Table 2: Goal accuracy of BERT-large"}
  irwin_selectivity_goal_bert_large: {<<: *bert_large, published: 0.2432, if_differs: *control_fault,
    claim: "Table 2: Goal selectivity of BERT-large"}
  irwin_layer_goal_roberta_base: {<<: *roberta_base, published: 11, tolerance: 2,
    claim: "Table 2: best layer of RoBERTa-base"}
  irwin_accuracy_agent_roberta_base: {<<: *roberta_base, published: 0.642,
    claim: "Table 2: Agent accuracy of RoBERTa-base"}
  irwin_selectivity_agent_roberta_base: {<<: *roberta_base, published: 0.1356, if_differs: *control_fault,
    claim: "Table 2: Agent selectivity of RoBERTa-base"}
  irwin_accuracy_goal_roberta_base: {<<: *roberta_base, published: 0.626,
    claim: "Table 2: Goal accuracy of RoBERTa-base"}
  irwin_selectivity_goal_roberta_base: {<<: *roberta_base, published: 0.1588, if_differs: *control_fault,
    claim: "Table 2: Goal selectivity of RoBERTa-base"}
  irwin_layer_goal_roberta_large: {<<: *roberta_large, published: 10, tolerance: 4,
    claim: "Table 2: best layer of RoBERTa-large"}
  irwin_accuracy_agent_roberta_large: {<<: *roberta_large, published: 0.6608,
    claim: "Table 2: Agent accuracy of RoBERTa-large"}
  irwin_selectivity_agent_roberta_large: {<<: *roberta_large, published: 0.1536, if_differs: *control_fault,
    claim: "Table 2: Agent selectivity of RoBERTa-large"}
  irwin_accuracy_goal_roberta_large: {<<: *roberta_large, published: 0.6644,
    claim: "Table 2: Goal accuracy of RoBERTa-large"}
  irwin_selectivity_goal_roberta_large: {<<: *roberta_large, published: 0.148, if_differs: *control_fault,
    claim: "Table 2: Goal selectivity of RoBERTa-large"}

  # Table 2 again, with the released code's faults reintroduced.
  irwin_released_selectivity_agent_bert_base: {<<: *bert_base, published: 0.3456, tolerance: 0.05,
    claim: "Table 2: Agent selectivity of BERT-base, scored as released"}
  irwin_released_selectivity_goal_bert_base: {<<: *bert_base, published: 0.2804, tolerance: 0.05,
    claim: "Table 2: Goal selectivity of BERT-base, scored as released"}
  irwin_released_selectivity_agent_bert_large: {<<: *bert_large, published: 0.3272, tolerance: 0.05,
    claim: "Table 2: Agent selectivity of BERT-large, scored as released"}
  irwin_released_selectivity_goal_bert_large: {<<: *bert_large, published: 0.2432, tolerance: 0.05,
    claim: "Table 2: Goal selectivity of BERT-large, scored as released"}
  irwin_accuracy_agent_roberta_base_misloaded: {<<: *misloaded, published: 0.642,
    claim: "Table 2: Agent accuracy of RoBERTa-base, loaded as released"}
  irwin_accuracy_goal_roberta_base_misloaded: {<<: *misloaded, published: 0.626,
    claim: "Table 2: Goal accuracy of RoBERTa-base, loaded as released"}

  # Tables 3 and 4, and Figures 5 and 6, which plot them.
  irwin_mean_accuracy_agent_bert_base: {<<: *bert_base, published: 0.8024,
    claim: "Table 3: Agent accuracy of BERT-base, mean of layers"}
  irwin_mean_accuracy_goal_bert_base: {<<: *bert_base, published: 0.7121,
    claim: "Table 3: Goal accuracy of BERT-base, mean of layers"}
  irwin_mean_accuracy_agent_bert_large: {<<: *bert_large, published: 0.792,
    claim: "Table 3: Agent accuracy of BERT-large, mean of layers"}
  irwin_mean_accuracy_goal_bert_large: {<<: *bert_large, published: 0.7024,
    claim: "Table 3: Goal accuracy of BERT-large, mean of layers"}
  irwin_mean_accuracy_agent_roberta_base: {<<: *roberta_base, published: 0.6451,
    claim: "Table 4: Agent accuracy of RoBERTa-base, mean of layers"}
  irwin_mean_accuracy_goal_roberta_base: {<<: *roberta_base, published: 0.6104,
    claim: "Table 4: Goal accuracy of RoBERTa-base, mean of layers"}
  irwin_mean_accuracy_agent_roberta_large: {<<: *roberta_large, published: 0.6449,
    claim: "Table 4: Agent accuracy of RoBERTa-large, mean of layers"}
  irwin_mean_accuracy_goal_roberta_large: {<<: *roberta_large, published: 0.6344,
    claim: "Table 4: Goal accuracy of RoBERTa-large, mean of layers"}
  irwin_range_agent_bert_base: {<<: *bert_base, published: 0.1456, tolerance: 0.05,
    claim: "BERT-base improves with depth (range of Agent accuracy in Table 3)"}
  irwin_range_agent_roberta_base: {<<: *roberta_base, published: 0.0472, tolerance: 0.05,
    claim: "RoBERTa-base stays level with depth (range of Agent accuracy in Table 4)"}
  irwin_bert_over_roberta_agent: {<<: *roberta_base, published: 0.2072, tolerance: 0.05,
    claim: "BERT-base holds the Agent role better than RoBERTa-base (difference in Table 2)"}
  irwin_bert_over_roberta_goal: {<<: *roberta_base, published: 0.1336, tolerance: 0.05,
    claim: "BERT-base holds the Goal role better than RoBERTa-base (difference in Table 2)"}

  # Table 5 and Figure 7: the cells on which the paper's argument depends.
  irwin_first_agent_GP-A_bert_base: {<<: *bert_base, published: 0.983, tolerance: 0.1,
    claim: "Table 5: BERT-base, Agent for the first entity in GP-A"}
  irwin_first_goal_GP-A_bert_base: {<<: *bert_base, published: 0.0989, tolerance: 0.1,
    claim: "Table 5: BERT-base, Goal for the first entity in GP-A"}
  irwin_second_agent_LC-A_bert_base: {<<: *bert_base, published: 0.266, tolerance: 0.1,
    claim: "Table 5: BERT-base, Agent for the second entity in LC-A"}
  irwin_second_goal_LC-A_bert_base: {<<: *bert_base, published: 0.667, tolerance: 0.1,
    claim: "Table 5: BERT-base, Goal for the second entity in LC-A"}
  irwin_first_agent_GP-A_bert_large: {<<: *bert_large, published: 0.954, tolerance: 0.1,
    claim: "Table 5: BERT-large, Agent for the first entity in GP-A"}
  irwin_first_goal_GP-A_bert_large: {<<: *bert_large, published: 0.102, tolerance: 0.1,
    claim: "Table 5: BERT-large, Goal for the first entity in GP-A"}
  irwin_second_agent_LC-A_bert_large: {<<: *bert_large, published: 0.37, tolerance: 0.1,
    claim: "Table 5: BERT-large, Agent for the second entity in LC-A"}
  irwin_second_goal_LC-A_bert_large: {<<: *bert_large, published: 0.751, tolerance: 0.1,
    claim: "Table 5: BERT-large, Goal for the second entity in LC-A"}
  irwin_first_agent_GP-A_roberta_base: {<<: *roberta_base, published: 0.6, tolerance: 0.1,
    claim: "Table 5: RoBERTa-base, Agent for the first entity in GP-A"}
  irwin_first_goal_GP-A_roberta_base: {<<: *roberta_base, published: 0.838, tolerance: 0.1,
    claim: "Table 5: RoBERTa-base, Goal for the first entity in GP-A"}
  irwin_second_agent_LC-A_roberta_base: {<<: *roberta_base, published: 0.297, tolerance: 0.1,
    claim: "Table 5: RoBERTa-base, Agent for the second entity in LC-A"}
  irwin_second_goal_LC-A_roberta_base: {<<: *roberta_base, published: 0.715, tolerance: 0.1,
    claim: "Table 5: RoBERTa-base, Goal for the second entity in LC-A"}
  irwin_first_agent_GP-A_roberta_large: {<<: *roberta_large, published: 0.479, tolerance: 0.1,
    claim: "Table 5: RoBERTa-large, Agent for the first entity in GP-A"}
  irwin_first_goal_GP-A_roberta_large: {<<: *roberta_large, published: 0.32, tolerance: 0.1,
    claim: "Table 5: RoBERTa-large, Goal for the first entity in GP-A"}
  irwin_second_agent_LC-A_roberta_large: {<<: *roberta_large, published: 0.727, tolerance: 0.1,
    claim: "Table 5: RoBERTa-large, Agent for the second entity in LC-A"}
  irwin_second_goal_LC-A_roberta_large: {<<: *roberta_large, published: 0.389, tolerance: 0.1,
    claim: "Table 5: RoBERTa-large, Goal for the second entity in LC-A"}
  irwin_structure_effect_bert_base: {<<: *bert_base, published: 0.517, rule: same_sign, if_differs: *reversed,
    claim: "Table 5: BERT-base finds the second entity more of an Agent in garden paths than in local coherence"}
  irwin_no_ambiguity_effect_bert_base: {<<: *bert_base, rule: above, bound: 0.05,
    if_differs: "The paper reports no test. Ours pairs the sentences by item, with probes from another corpus, and
      finds an effect.",
    claim: "'Who was' does not change the roles that BERT-base gives (p for the first entity as Goal in garden
      paths)"}
  irwin_structure_effect_bert_large: {<<: *bert_large, published: 0.472, rule: same_sign, if_differs: *reversed,
    claim: "Table 5: BERT-large finds the second entity more of an Agent in garden paths than in local coherence"}
  irwin_no_ambiguity_effect_bert_large: {<<: *bert_large, rule: above, bound: 0.05,
    if_differs: "The paper reports no test. Ours pairs the sentences by item, with probes from another corpus, and
      finds an effect.",
    claim: "'Who was' does not change the roles that BERT-large gives (p for the first entity as Goal in garden
      paths)"}
