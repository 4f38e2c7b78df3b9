"""Agents and Goals in the English Web Treebank: PropBank's arguments aligned with the treebank's words."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import polars as pl

from gardenpath.studies.public.source import PublicStudy, Source, read_archive

AGENT, GOAL = "PAG", "GOL"
# Columns of a .gold_skel file, from 0. From FIRST_PREDICATE on, each holds one predicate's arguments.
ROLESET, FIRST_PREDICATE = 7, 8
# Columns of a .conllu file.
TOKEN_ID, FORM, PART_OF_SPEECH = 0, 1, 3
CORPUS_COLUMNS = ["document", "corpus_sentence", "word_index", "word", "agent", "goal", "is_preposition"]

# The columns of each token's line.
type Sentence = list[list[str]]


def convert_files(files: dict[str, Path]) -> dict[str, pl.DataFrame]:
    functions = read_argument_functions(files["frames"])
    treebank = dict(read_archive(files["treebank"], "*/not-to-release/sources/*.conllu"))
    rows = []
    for name, text in sorted(read_archive(files["arguments"], "*/data/google/ewt/*.gold_skel")):
        pairs = zip(_parse_sentences(text, None), _parse_sentences(treebank[name], "\t"), strict=True)
        for sentence_number, (skeleton, lines) in enumerate(pairs, start=1):
            # Ids such as 3-4 and 8.1 are contractions and elided words, which PropBank doesn't count.
            tokens = [line for line in lines if line[TOKEN_ID].isdecimal()]
            if len(tokens) != len(skeleton):
                continue
            roles = list_word_functions(skeleton, functions)
            rows += [
                (
                    name,
                    sentence_number,
                    index,
                    token[FORM],
                    AGENT in role,
                    GOAL in role,
                    token[PART_OF_SPEECH] == "ADP",
                )
                for index, (token, role) in enumerate(zip(tokens, roles, strict=True), start=1)
            ]
    return {"corpus": pl.DataFrame(rows, schema=CORPUS_COLUMNS, orient="row")}


def read_argument_functions(archive: Path) -> dict[tuple[str, str], str]:
    """Map each numbered argument to its function tag: ("give.01", "ARG2") is GOL."""
    return {
        (roleset.attrib["id"], f"ARG{role.get('n')}"): role.get("f", "").upper()
        for _, text in sorted(read_archive(archive, "*/frames/*.xml"))
        for roleset in ElementTree.fromstring(text).iter("roleset")
        for role in roleset.iter("role")
    }


def list_word_functions(skeleton: Sentence, functions: dict[tuple[str, str], str]) -> list[set[str]]:
    """List the function tags of the arguments that contain each word. R- and C- arguments have none."""
    rolesets = [line[ROLESET] for line in skeleton if line[ROLESET] != "-"]
    columns = zip(*(line[FIRST_PREDICATE:] for line in skeleton), strict=True)
    functions_by_word: list[set[str]] = [set() for _ in skeleton]
    for roleset, column in zip(rolesets, columns, strict=False):
        function = None
        for word_functions, cell in zip(functions_by_word, column, strict=True):
            if cell.startswith("("):
                function = functions.get((roleset, cell.strip("(*)")))
            if function:
                word_functions.add(function)
            if cell.endswith(")"):
                function = None
    return functions_by_word


def _parse_sentences(text: str, separator: str | None) -> Iterator[Sentence]:
    for block in text.strip().split("\n\n"):
        yield [line.split(separator) for line in block.split("\n")]


STUDY = PublicStudy(
    settings={
        "title": "Agents and Goals in the English Web Treebank",
        "citation": "The PropBank project's annotations and frames, on the text of Universal Dependencies' "
        "English Web Treebank. The labels are the work of those projects' annotators.",
        "analysis": {"engine": "statsmodels"},
        "licence": "CC BY-SA 4.0",
        "url": "https://github.com/propbank/propbank-release",
        "note": "A free stand-in for the Penn Treebank text on which Irwin et al. trained their probes. "
        "Half of its Goals start with a preposition. Some sentences hold email addresses.",
        "measures": ["roles"],
    },
    sources={
        "arguments": Source("propbank/propbank-release", "4abade0b53ce4a181e1d98b3518101c1a44d395a"),
        "frames": Source("propbank/propbank-frames", "ccafedadc65bbb73e8b0dfff47ade8bf4ae7db3e"),
        "treebank": Source(
            "UniversalDependencies/UD_English-EWT", "840796ca2a3e64adf50b4b122c4a3d4e47b68df5"
        ),
    },
    convert=convert_files,
    tables_sha256="0e7a2c7cc0523b706d16cc6e9a434be34563a969feac06ffa0304e149fc6dbde",
)
