"""The rules that score the answers of participants and models alike. See docs/methods-comprehension.md."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import OSA

type Words = tuple[str, ...]

ARTICLES = {"a", "an", "the"}
NEGATIONS = {"no", "not", "never", "nothing", "nobody", "didnt", "doesnt", "wasnt", "isnt"}
RELATIVE_CLAUSE_MARKERS = {"who", "that", "which", "was", "were"}
IBEX_ESCAPE_PATTERN = re.compile(r"%0[ad]|%2c", re.IGNORECASE)
# Allows three edits in ten letters.
MIN_SPELLING_SIMILARITY = 0.7


def extract_content_words(text: str) -> Words:
    """Return the case-folded words of `text`, without Ibex escapes, punctuation or articles."""
    text = unicodedata.normalize("NFKC", IBEX_ESCAPE_PATTERN.sub(" ", text)).casefold()
    return tuple(word for word in re.findall(r"\w+", re.sub("['’]", "", text)) if word not in ARTICLES)


@dataclass(frozen=True)
class AnswerKey:
    """Scores the answers to one span question.

    Attributes:
        other_entities: The accepted answers to the sentence's other who-questions.
        other_phrases: The accepted answers to its remaining questions.
    """

    sentence: str
    question: str
    accepted_answers: Sequence[str]
    other_entities: Sequence[str] = ()
    other_phrases: Sequence[str] = ()

    def is_strict_match(self, answer: str) -> bool:
        """Return whether `answer` is an accepted answer, apart from whitespace and outer punctuation."""
        return _trim_answer(answer) in map(_trim_answer, self.accepted_answers)

    def is_lenient_match(self, answer: str) -> bool:
        """Return whether `answer` is correct, allowing for case, articles, misspellings and extra words."""
        if self.is_strict_match(answer):
            return True
        words = self._normalize_answer(answer)
        return not self._is_echo(words) and self._has_answer(words, self.accepted_answers)

    def classify_error(self, answer: str) -> str | None:
        """Return the `error_type` of `answer`, or None if the lenient rule accepts it."""
        if self.is_lenient_match(answer):
            return None
        words = self._normalize_answer(answer)
        if not words:
            return "blank"
        if self._is_echo(words):
            return "echo"
        if self._is_non_constituent(words):
            return "non_constituent"
        if self._has_answer(words, self.other_entities):
            return "wrong_entity"
        if self._has_answer(words, self.other_phrases):
            return "wrong_phrase"
        return "other"

    @cached_property
    def _sentence_words(self) -> Words:
        return extract_content_words(self.sentence)

    @cached_property
    def _vocabulary(self) -> list[str]:
        text = " ".join([self.sentence, self.question, *self.accepted_answers])
        return sorted(set(extract_content_words(text)))

    def _normalize_answer(self, answer: str) -> Words:
        return tuple(map(self._correct_word, extract_content_words(answer)))

    def _correct_word(self, word: str) -> str:
        """Return the vocabulary word of which `word` is a misspelling or the bare verb, or else `word`."""
        if word in NEGATIONS or word.isdigit():
            return word
        past_tenses = {word + "d", word + "ed", word + word[-1] + "ed", word[:-1] + "ied"}
        if word not in self._vocabulary and (verbs := past_tenses.intersection(self._vocabulary)):
            return min(verbs)
        match = process.extractOne(
            word, self._vocabulary, scorer=OSA.normalized_similarity, score_cutoff=MIN_SPELLING_SIMILARITY
        )
        return match[0] if match else word

    def _is_echo(self, words: Words) -> bool:
        """Return whether `words` repeat the entire sentence."""
        return set(words) >= set(self._sentence_words) - RELATIVE_CLAUSE_MARKERS

    def _has_answer(self, words: Words, answers: Sequence[str]) -> bool:
        """Return whether `words` contain one of `answers`, and no negation or other word of the sentence."""
        candidates = [candidate for candidate in map(self._normalize_answer, answers) if candidate]
        allowed_words = RELATIVE_CLAUSE_MARKERS.union(extract_content_words(self.question), *candidates)
        extra_words = set(words) - allowed_words
        if extra_words & NEGATIONS.union(self._sentence_words):
            return False
        return any(
            _is_subsequence(candidate, words) or "".join(candidate) == "".join(words)
            for candidate in candidates
        )

    def _is_non_constituent(self, words: Words) -> bool:
        """Return whether `words` are a span of the sentence that partially overlaps a question's answer."""
        answers = [*self.accepted_answers, *self.other_entities, *self.other_phrases]
        constituents = set(map(extract_content_words, answers))
        if words in constituents:
            return False
        return any(
            start < other_start < end < other_end or other_start < start < other_end < end
            for start, end in _find_spans(words, self._sentence_words)
            for constituent in constituents
            for other_start, other_end in _find_spans(constituent, self._sentence_words)
        )


def _trim_answer(answer: str) -> str:
    return " ".join(answer.split()).strip(" .,;:!?")


def _is_subsequence(candidate: Words, words: Words) -> bool:
    remaining_words = iter(words)
    return all(word in remaining_words for word in candidate)


def _find_spans(phrase: Words, sentence: Words) -> list[tuple[int, int]]:
    """Return the start and exclusive end index of each occurrence of `phrase` in `sentence`."""
    spans = ((start, start + len(phrase)) for start in range(len(sentence)))
    return [(start, end) for start, end in spans if sentence[start:end] == phrase]
