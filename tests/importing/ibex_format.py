"""The column names and comments of Ibex results files."""

FIXED_COLUMNS = ["Time results were received", "MD5 hash of participant's IP address", "Controller name"]
FIXED_COLUMNS += ["Item number", "Element number", "Type", "Group"]
DASHED_COLUMNS = ["Word number", "Word", "Reading time", "Newline?", "Sentence (or sentence MD5)"]
QUESTION_COLUMNS = ["Question (NULL if none)", "Answer", "Whether or not answer was correct (NULL if N/A)"]
QUESTION_COLUMNS += ["Time taken"]
# A synthetic submission time and IP hash.
SESSION_CELLS = "1500000000," + "a" * 32


def format_column_comments(names, first_number=1):
    return "".join(f"# {number}. {name}.\n" for number, name in enumerate(names, first_number))
