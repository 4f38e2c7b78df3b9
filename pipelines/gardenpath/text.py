"""Splits sentences into words and regions. Whitespace delimits a word, so it includes its punctuation."""

REGION_MARK = "|"
MAX_WORDS = 20_000
MAX_WORD_CHARACTERS = 1_000


def split_regions(sentence: str, mark: str = REGION_MARK) -> list[list[str]]:
    """Return the words of each region. `mark` also separates words, and an empty region keeps its index."""
    return [region.split() for region in sentence.split(mark)]


def split_words(sentence: str, mark: str = REGION_MARK) -> list[str]:
    return sentence.replace(mark, " ").split()


def remove_region_marks(sentence: str, mark: str = REGION_MARK) -> str:
    """Return the sentence as models read it, with single spaces and without region marks."""
    return " ".join(split_words(sentence, mark))
