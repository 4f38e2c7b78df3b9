"""Synthetic trials of two items. Participant p's time for word w of item i is 200 + 100p + 10i + w."""

ITEMS = """item,condition,sentence,critical_word,question,answer
1,amb,While Ida baked bread burned.,5,Was it noisy?,No
1,unamb,"While Ida baked, bread burned.",5,Was it noisy?,No
2,amb,After Leo parked cars honked.,5,Was it noisy?,Yes
2,unamb,"After Leo parked, cars honked.",5,Was it noisy?,Yes
"""
SENTENCES = {
    ("1", "amb"): "While Ida baked bread burned.",
    ("1", "unamb"): "While Ida baked, bread burned.",
    ("2", "amb"): "After Leo parked cars honked.",
    ("2", "unamb"): "After Leo parked, cars honked.",
}
# In presentation order.
TRIALS = [(1, "2", "unamb"), (1, "1", "amb"), (2, "1", "unamb"), (2, "2", "amb")]
WORDS = [
    (participant, item, condition, number, word, 200 + 100 * participant + 10 * int(item) + number)
    for participant, item, condition in TRIALS
    for number, word in enumerate(SENTENCES[item, condition].split(), 1)
]
READING_COLUMNS = ("participant", "item", "condition", "word_index", "value")
TIMES = [(participant, item, condition, number, ms) for participant, item, condition, number, _, ms in WORDS]
ORDER = [(participant, item, condition, n % 2 + 1) for n, (participant, item, condition) in enumerate(TRIALS)]


def build_word_rows(**extra_columns):
    """Build a long table. Each of `extra_columns` is a function of the row."""
    rows = [
        dict(zip(("subject", "item", "condition", "position", "word", "rt"), row, strict=True))
        for row in WORDS
    ]
    return [row | {name: get_value(row) for name, get_value in extra_columns.items()} for row in rows]


def get_times(participant, item):
    return [row[-1] for row in WORDS if row[:2] == (participant, item)]
