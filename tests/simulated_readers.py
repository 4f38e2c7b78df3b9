"""Simulated participants: a Latin-square PCIbex results file with specified effects. No value is human."""

import random
from collections import defaultdict

PENN_COLUMNS = [
    "Results reception time",
    "MD5 hash of participant's IP address",
    "Controller name",
    "Order number of item",
    "Inner element number",
    "Label",
    "Latin Square Group",
    "PennElementType",
    "PennElementName",
    "Parameter",
    "Value",
    "EventTime",
]
LOGGED_COLUMNS = ["prolific_id", "item", "condition"]
EXTRA_COLUMNS = {
    "Controller-DashedSentence": ["Reading time", "Newline?", "Sentence (or sentence MD5)"],
    "Controller-Question": ["Whether or not answer was correct (NULL if N/A)", "Time taken to answer"],
}
USER_AGENT = "Mozilla/5.0 (Simulated; rv:1.0)"

# Milliseconds added at the critical word. The ambiguity effect is 40 in NP/S and 160 in NP/Z.
PLANTED_MS = {"nps_ambiguous": 40, "npz_ambiguous": 160}
PLANTED_INTERACTION_MS = 120
MS_PER_LETTER = 8

AGENT_NOUNS = ["nurse", "pilot", "farmer", "editor", "tailor", "dentist", "sailor", "banker"]
THEMES = ["report", "contract", "parcel", "invoice"]


def build_example_items(count=16):
    """Build a 2 x 2 design (construction by ambiguity) of up to 32 items, as rows of a long table."""
    rows = []
    for item in range(1, count + 1):
        agent, theme = AGENT_NOUNS[(item - 1) % 8], THEMES[(item - 1) // 8]
        starts = {
            ("NP/S", "ambiguous"): f"The {agent} noticed the {theme}",
            ("NP/S", "unambiguous"): f"The {agent} noticed that the {theme}",
            ("NP/Z", "ambiguous"): f"When the {agent} moved the {theme}",
            ("NP/Z", "unambiguous"): f"When the {agent} moved, the {theme}",
        }
        for (construction, ambiguity), start in starts.items():
            rows.append(
                {
                    "item": str(item),
                    "condition": f"{construction.replace('/', '').lower()}_{ambiguity}",
                    "construction": construction,
                    "ambiguity": ambiguity,
                    "sentence": f"{start} needed more work than expected.",
                    "critical_word": str(len(start.split()) + 1),
                    "question": f"Did the {theme} need work?",
                    "answer": "Yes",
                }
            )
    return rows


def build_example_fillers(count=12):
    locations = ["outside the old library", "on a crowded train", "near the harbour", "during breakfast"]
    return [
        f"A cheerful {AGENT_NOUNS[n % 8]} was singing {locations[n // 8]} yesterday." for n in range(count)
    ]


def simulate_pcibex(items, participants=24, planted_ms=PLANTED_MS, fillers=None, seed=0):
    """Return the text of a results file in which each participant reads one condition of every item.

    `items` are dicts with item, condition, sentence and critical_word, and optionally question and answer.
    `planted_ms` maps a condition to its effect at the critical word; half of that spills over to the next.
    Fillers and one practice sentence are only in the results, as when a spreadsheet lists just the items.
    Participants 1 and 2 share an IP address. Earlier participants don't depend on how many follow.
    """
    fillers = build_example_fillers() if fillers is None else fillers
    rows_by_item = defaultdict(list)
    for row in items:
        rows_by_item[row["item"]].append(row)
    item_ms = {item: random.Random(f"{seed} item {item}").gauss(0, 20) for item in rows_by_item}
    lines = []
    for participant in range(participants):
        rng = random.Random(f"{seed} person {participant}")
        trials = [
            ("items", rows[(participant + n) % len(rows)]) for n, rows in enumerate(rows_by_item.values())
        ]
        trials += [("fillers", {"item": str(101 + n), "sentence": s}) for n, s in enumerate(fillers)]
        rng.shuffle(trials)
        trials.insert(0, ("practice", {"sentence": "Press the space bar, and read on."}))
        base_ms = rng.gauss(300, 40)
        writer = _SubmissionWriter(participant, lines)
        for order, (label, row) in enumerate(trials, 1):
            start = [order, 0, label, "NULL"]
            logged = [f"SIMULATED{participant:04}", row.get("item", "NULL"), row.get("condition", "NULL")]
            writer.write_row(start, ["PennController", order, "_Trial_", "Start"], logged)
            for number, word in enumerate(row["sentence"].split(), 1):
                weight = {0: 1, 1: 0.5}.get(number - int(row.get("critical_word", -9)), 0)
                effect_ms = weight * planted_ms.get(row.get("condition"), 0) + item_ms.get(row.get("item"), 0)
                rt_ms = round(base_ms + MS_PER_LETTER * len(word) + effect_ms + rng.gauss(0, 40))
                element = ["Controller-DashedSentence", "DashedSentence", number, word]
                writer.write_row(start, element, [*logged, max(rt_ms, 80), "false", row["sentence"]])
            if row.get("question"):
                is_correct = rng.random() < 0.9
                answer = row["answer"] if is_correct else {"Yes": "No", "No": "Yes"}[row["answer"]]
                element = ["Controller-Question", "Question", row["question"], answer]
                writer.write_row(start, element, [*logged, int(is_correct), rng.randint(900, 2500)])
            writer.write_row(start, ["PennController", order, "_Trial_", "End"], logged)
    return "\n".join(lines) + "\n"


class _SubmissionWriter:
    """One participant's lines. As in PCIbex, a comment block names only the columns that changed."""

    def __init__(self, participant, lines):
        self.lines, self.names = lines, []
        self.leading_cells = [
            1_700_000_000 + 600 * participant,
            f"{max(participant, 1):032x}",
            "PennController",
        ]
        lines += ["#", "# Results on a simulated day.", f"# USER AGENT: {USER_AGENT}", "#"]
        lines.append("# Columns below this comment are as follows:")

    def write_row(self, trial, element, trailing_cells):
        names = [*PENN_COLUMNS, *LOGGED_COLUMNS, *EXTRA_COLUMNS.get(element[0], []), "Comments"]
        if names != self.names:
            first = next(n for n, name in enumerate(names) if self.names[n : n + 1] != [name])
            self.lines += [f"# {n}. {name}." for n, name in enumerate(names, 1) if n > first]
            self.names = names
        cells = [*self.leading_cells, *trial, *element, self.leading_cells[0] * 1000, *trailing_cells, "NULL"]
        self.lines.append(",".join(str(cell).replace(",", "%2C") for cell in cells))
