"""The strict and lenient rules, and the error types, on synthetic answers."""

import pytest

from gardenpath_analysis.comprehension.scoring_rules import AnswerKey

SENTENCE = "The boyfriend mailed a parcel winked at the girlfriend."
AGENT = ["The boyfriend", "The boyfriend mailed a parcel"]
PATIENT = ["the girlfriend"]
ACTION = ["winked at the girlfriend"]
THEME = ["a parcel", "mailed a parcel"]
AGENT_KEY = AnswerKey(SENTENCE, "Who winked?", AGENT, PATIENT, ACTION + THEME)
ACTION_KEY = AnswerKey(SENTENCE, "What did the boyfriend do?", ACTION, AGENT + PATIENT, THEME)


@pytest.mark.parametrize("answer", ["The boyfriend", " The  boyfriend.", "The boyfriend,"])
def test_strict_rule_ignores_whitespace_and_outer_punctuation(answer):
    assert AGENT_KEY.is_strict_match(answer)
    assert AGENT_KEY.is_lenient_match(answer)


@pytest.mark.parametrize(
    ("key", "answer"),
    [
        (AGENT_KEY, "THE BOYFRIEND"),
        (AGENT_KEY, "boyfriend%0a"),
        (AGENT_KEY, "a boyfreind%2C I think"),
        (AGENT_KEY, "boy friend"),
        (AGENT_KEY, "the boyfriend winked"),
        (AGENT_KEY, "the boyfriend who was mailed a parcel"),
        (ACTION_KEY, "wink at his girlfriend"),
    ],
)
def test_only_lenient_rule_accepts_variants_of_the_answer(key, answer):
    assert key.is_strict_match(answer) is False
    assert key.is_lenient_match(answer) is True
    assert key.classify_error(answer) is None


@pytest.mark.parametrize(
    ("key", "answer", "expected_error_type"),
    [
        (AGENT_KEY, "", "blank"),
        (AGENT_KEY, "the", "blank"),
        (AGENT_KEY, SENTENCE, "echo"),
        (ACTION_KEY, "the boyfriend who was mailed a parcle winked at the girlfriend", "echo"),
        (ACTION_KEY, "mailed a parcel winked at the girlfriend.", "non_constituent"),
        (AGENT_KEY, "parcel winked", "non_constituent"),
        (AGENT_KEY, "girlfriend", "wrong_entity"),
        (AGENT_KEY, "the girlfreind", "wrong_entity"),
        (ACTION_KEY, "mailed a parcel", "wrong_phrase"),
        (AGENT_KEY, "boyfriend or girlfriend", "other"),
        (AGENT_KEY, "not the boyfriend", "other"),
        (ACTION_KEY, "he didn’t wink at the girlfriend", "other"),
        (AGENT_KEY, "the postman", "other"),
    ],
)
def test_incorrect_answer_is_rejected_and_classified(key, answer, expected_error_type):
    assert key.is_strict_match(answer) is False
    assert key.is_lenient_match(answer) is False
    assert key.classify_error(answer) == expected_error_type


def test_spelling_correction_leaves_words_of_the_sentence_unchanged():
    key = AnswerKey("The waiter saw the writer.", "Who saw?", ["The waiter"])
    assert key.is_lenient_match("waitor")
    assert not key.is_lenient_match("writer")


def test_echo_is_rejected_even_if_question_and_key_contain_all_its_words():
    assert not AnswerKey("Otters swim.", "What do otters do?", ["swim"]).is_lenient_match("Otters swim.")
