"""Detection and removal of personal identifiers."""

import re
from collections.abc import Callable, Iterable

import polars as pl

from gardenpath.importing.cells import MISSING_VALUES
from gardenpath.importing.roles import get_role
from gardenpath.importing.source_table import SourceTable
from gardenpath.importing.study_builder import StudyBuilder
from gardenpath.studies.table_files import normalize_header

REDACTED = "[redacted]"
# E-mail addresses, and the ids of Prolific and Mechanical Turk.
IDENTIFIER = re.compile(
    r"[\w.%+-]+\s?[@＠]\s?[\w-]+(?:\.[\w-]+)+"
    r"|(?<![0-9a-z])(?:(?i:[0-9a-f]{24,32})|A(?=[A-Z]*[0-9])[0-9A-Z]{11,20})(?![0-9a-z])"
)
PERSONAL_HEADER = re.compile(
    r"e_?mail|prolific|worker|mturk|sona_?id|assignment_?id|session_?id|user_?agent|birth_?da|date_of_birth"
    r"|(^|_)(ip|pid|dob|address|phone|telephone)($|_)|^contact$"
    r"|^(form_)?((first|last|full|sur|user|your)_?)?name$"
    r"|^(\w+_)?(participant|subject|student|user)_?(id|name|code)"
)
MAX_ID_TOKENS = 5  # the number of groups in a UUID
TOKEN = re.compile(r"[0-9A-Za-z]+|[^\W_0-9A-Za-z]+")


class Redactor:
    """Removes e-mail addresses and participant ids from text."""

    def __init__(
        self, ids: Iterable[str], stimuli: Iterable[str], is_stored_id: Callable[[str], bool]
    ) -> None:
        """`is_stored_id` recognizes the ids of earlier imports, of which only hashes are stored."""
        self.stimulus_tokens = {token for text in stimuli for token in _tokenize_text(text)} | {"yes", "no"}
        self.ids = {_tokenize_text(text) for text in ids if text and text.casefold() not in MISSING_VALUES}
        self.id_lengths = sorted({*map(len, self.ids), *range(1, MAX_ID_TOKENS + 1)} - {0}, reverse=True)
        self.is_stored_id = is_stored_id
        self.redacted_count = 0

    def redact_texts(self, texts: pl.Series) -> pl.Expr:
        replacements = {
            text: redacted
            for text in texts.drop_nulls().unique()
            if (redacted := self._redact_text(text)) != text
        }
        self.redacted_count += len(replacements)
        return pl.lit(texts.replace(replacements))

    def _redact_text(self, text: str) -> str:
        text = IDENTIFIER.sub(REDACTED, text)
        if re.fullmatch(r"-?[0-9]{0,4}([.,][0-9]+)?", text):
            return text
        for length in self.id_lengths:
            # Replacing from the end keeps the earlier tokens' offsets valid.
            tokens, limit = list(TOKEN.finditer(text)), len(text)
            for index in reversed(range(len(tokens) - length + 1)):
                start, last_token = tokens[index].start(), tokens[index + length - 1]
                if last_token.start() < limit and self._is_id(text[start : last_token.end()]):
                    text, limit = text[:start] + REDACTED + text[last_token.end() :], start
        return text

    def _is_id(self, text: str) -> bool:
        tokens = _tokenize_text(text)
        characters = "".join(tokens)
        # A small number or a word of the items is an answer, even if it is also an id.
        if len(characters) <= (3 if characters.isdecimal() else 1) or self.stimulus_tokens >= set(tokens):
            return False
        return tokens in self.ids or self.is_stored_id(text)


def create_redactor(builder: StudyBuilder, tables: list[SourceTable]) -> Redactor:
    """Return a redactor of the ids in `tables` and in the repo's participant keys."""
    ids: set[str] = set()
    for table in tables:
        ids.update(table.replaced_ids, *(table.frame[key].unique() for key in find_personal_columns(table)))
    questions = builder.tables["questions"]
    stimuli = [*builder.sentences["sentence"], *questions["question"], *questions["answers"]]
    return Redactor(ids, stimuli, builder.participant_key.load_id_matcher())


def find_personal_columns(table: SourceTable) -> list[str]:
    """Return the columns that identify a participant, unlike a `subject` or `name` that varies by trial."""
    personal_keys = [
        key for key, header in table.headers.items() if PERSONAL_HEADER.search(normalize_header(header))
    ]
    if "participant" not in table.headers:
        return [key for key in personal_keys if key != "name"]
    keys = ["participant"]
    for key, header in table.headers.items():
        if key != "participant" and (key in personal_keys or get_role(header) == "participant"):
            value_counts = (
                table.frame.filter(pl.col(key) != "").group_by("participant").agg(pl.col(key).n_unique())
            )
            if (value_counts[key] <= 2).all() or PERSONAL_HEADER.search(key.removeprefix("name")):
                keys.append(key)
    return keys


def _tokenize_text(text: str) -> tuple[str, ...]:
    return tuple(TOKEN.findall(text.casefold()))
