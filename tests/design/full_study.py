"""A simulated study with every kind of data: times, trial order, groups, norms, answers and ratings."""

import numpy as np
import polars as pl

from simulated_designs import build_latin_square, cross_factors

DESIGN = cross_factors(ambiguity=["ambiguous", "unambiguous"])
FACTORS, CELLS = DESIGN
PARTICIPANT_COUNT = 32
EXPERIMENTAL_ITEM_COUNT = 12
ITEM_COUNT = 16  # The items after the experimental ones are fillers.
WORD_COUNT = 7
CRITICAL_WORD = 4
TRIAL_KEYS = ["participant", "item", "condition"]


def simulate_rows():
    """Return a row for each word that was read. The stored R values depend on the order of the draws."""
    rng = np.random.RandomState(0)
    trials = build_latin_square(DESIGN, PARTICIPANT_COUNT, ITEM_COUNT)
    participant, item = trials["participant"].to_numpy() - 1, trials["item"].to_numpy() - 1

    def sample_by_participant(sd):
        return rng.normal(0, sd, PARTICIPANT_COUNT)[participant]

    def sample_by_item(sd):
        return rng.normal(0, sd, ITEM_COUNT)[item]

    is_filler = item >= EXPERIMENTAL_ITEM_COUNT
    ambiguity_code = (trials["ambiguity"] == "ambiguous").to_numpy() - 0.5
    group_index = participant // 2 % 2
    verb_bias = rng.uniform(0.1, 0.9, ITEM_COUNT).round(2)[item]
    trial_number = np.concatenate([rng.permutation(ITEM_COUNT) + 1 for _ in range(PARTICIPANT_COUNT)])
    slope = 0.15 + 0.2 * group_index + 0.3 * (verb_bias - 0.5) - 0.015 * (trial_number - 8)
    slope += sample_by_participant(0.08) + sample_by_item(0.08)
    intercept = 5.7 + sample_by_participant(0.2) + sample_by_item(0.06)
    rating = 4 - 5 * slope * ambiguity_code + sample_by_participant(0.8) + rng.normal(size=trials.height)
    correct_log_odds = 1.5 - ambiguity_code + sample_by_participant(0.7) + sample_by_item(0.7)
    trials = trials.with_columns(
        condition=np.where(is_filler, "filler", trials["condition"]),
        trial=trial_number,
        language_group=np.array(["L1", "L2"])[group_index],
        list=np.array(["odd", "even"])[participant % 2],
        age=rng.randint(18, 60, PARTICIPANT_COUNT)[participant],
        verb_bias=verb_bias,
        correct=(correct_log_odds + rng.logistic(size=trials.height) > 0).astype(int),
        rating=rating.round().clip(1, 7),
    )
    return simulate_words(trials, intercept, slope * ambiguity_code * ~is_filler, rng)


def simulate_words(trials, intercepts, effects, rng):
    """Expand `trials` to words. Each trial's effect, in log ms, applies to the critical word and the next."""
    words = pl.DataFrame({"word_index": range(1, WORD_COUNT + 1)})
    rows = trials.join(words, how="cross", maintain_order="left_right")
    word, item = rows["word_index"].to_numpy() - 1, rows["item"].to_numpy() - 1
    length = rng.randint(2, 10, (ITEM_COUNT, WORD_COUNT))[item, word]
    surprisal = rng.gamma(4, 2, (ITEM_COUNT, WORD_COUNT)).round(2)[item, word]
    effect = np.repeat(effects, WORD_COUNT) * np.isin(word + 1, [CRITICAL_WORD, CRITICAL_WORD + 1])
    expected_log_times = np.repeat(intercepts, WORD_COUNT) + effect + 0.02 * length + 0.01 * surprisal
    log_times = expected_log_times + rng.normal(0, 0.15, rows.height)
    return rows.with_columns(word_length=length, surprisal=surprisal, rt=np.exp(log_times).round())


ROWS = simulate_rows()


def build_sentences(critical_columns):
    """Yield sentences with regions of three, two and two words. The second starts with the critical word."""
    for (item,), words in ROWS.filter(participant=1).group_by("item", maintain_order=True):
        text = "{} {} {} | {} {} | {} {}".format(
            *(letter * length for letter, length in zip("abcdefg", words["word_length"], strict=True))
        )
        if item > EXPERIMENTAL_ITEM_COUNT:
            yield {"item": item, "condition": "filler", "kind": "filler", "sentence": text}
        else:
            for condition, levels in CELLS.items():
                yield {"item": item, "condition": condition, "sentence": text} | levels | critical_columns


def build_full_study(analysis_db, plan=None, *, has_responses=False, critical_columns=None, rows=ROWS):
    """Return the study of `rows`. With `has_responses`, it includes the answers and ratings."""
    trials = rows.filter(word_index=1)
    sentences = list(build_sentences(critical_columns or {"critical_word": CRITICAL_WORD}))
    keys = {"language_group": "participant", "list": "participant", "age": "participant", "verb_bias": "item"}
    variables = [
        trials.select(key, variable=pl.lit(name), value=pl.col(name).cast(str))
        .drop_nulls()
        .unique(maintain_order=True)
        for name, key in keys.items()
    ]
    tables = {
        "sentences": sentences,
        "readings": rows.select(*TRIAL_KEYS, "word_index", measure=pl.lit("self_paced"), value="rt"),
        "trials": trials.select(*TRIAL_KEYS, "trial"),
        "variables": pl.concat(variables, how="diagonal"),
    }
    if has_responses:
        question = {"question": "Q?", "kind": "yes_no", "answers": "Yes"}
        tables |= {
            "questions": [
                {"item": row["item"], "condition": row["condition"]} | question for row in sentences
            ],
            "answers": trials.select(
                *TRIAL_KEYS, question=pl.lit("Q?"), recorded_correct=pl.col("correct") == 1
            ),
            "ratings": trials.select(*TRIAL_KEYS, "rating"),
        }
    settings = {"factors": FACTORS, "contrast": "ambiguity", "analysis": {"spillover": 0} | (plan or {})}
    return analysis_db.build_study("s", settings, **tables)


def load_full_study(analysis_db, plan=None, **options):
    """Load the study with its simulated surprisal. `options` are those of `build_full_study`."""
    analysis_db.load_studies(build_full_study(analysis_db, plan, **options))
    values = {
        (str(item), word): value for item, word, value in ROWS["item", "word_index", "surprisal"].rows()
    }
    analysis_db.add_predictor("surprisal", lambda word: values[word["item"], word["word_index"]])
