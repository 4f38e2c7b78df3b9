"""The headline results at the top of the report, and the questions that they answer."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from gardenpath_analysis.database import Database
from gardenpath_analysis.report.studies import list_studies_in

# The operand of a JOIN that keeps only the rows of each study's featured predictors.
FEATURED_PREDICTORS_JOIN = "featured_predictors USING (study, predictor_id, label)"
# The limit on the responders, contrasts or predictors that one sentence names.
MAX_NAMES_PER_SENTENCE = 3

# Pairs of `Finding.claim` and `Finding.figures`.
type Claims = Iterator[tuple[str, str]]


class Finding(NamedTuple):
    """A headline result, which is listed at the top of the report and stored in the table `findings`.

    Args:
        section: The id of the `Section` that holds the evidence.
        claim: A sentence that states the result, as plain text. It is displayed in bold.
        figures: The text after `claim`, with the estimates and intervals that support it.
        evidence: The name of the `Block` that has those numbers, which the finding links to. With None, it
            links to `section`.
        question: The built-in question that the finding answers, if any. The finding then replaces that
            question's default answer, at its position in the list.
    """

    section: str
    claim: str
    figures: str
    evidence: str | None = None
    question: Question | None = None


@dataclass(frozen=True)
class Question:
    """A research question that findings answer from the results of one study.

    Args:
        section: The id of the section that holds the evidence.
        from_clause: A FROM clause that has rows for each study that can answer the question.
        generate_claims: Yields the claims, from the database and the name of a study.
        evidence: The name of the block that has the numbers, with `{study}` for the study's name.
    """

    section: str
    from_clause: str
    generate_claims: Callable[[Database, str], Claims]
    evidence: str

    def create_findings(self, db: Database, *studies: str) -> list[Finding]:
        """Return the answer for the first of `studies` that has rows.

        Without `studies`, the candidates are all studies, in the order of `list_studies_in`.
        """
        eligible_studies = list_studies_in(db, self.from_clause)
        study = next((name for name in studies or eligible_studies if name in eligible_studies), None)
        if study is None:
            return []
        return [
            Finding(self.section, claim, figures, self.evidence.format(study=study), self)
            for claim, figures in self.generate_claims(db, study)
        ]
