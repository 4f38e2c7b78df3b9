"""Yes/no comprehension, from the probabilities of the two answers, averaged in log odds over prompts.

Small causal models are biased towards one answer, whatever the sentence. To remove that bias, each question
can also be presented without its sentence, and the odds of yes are then divided by those prior odds.
"""

from collections.abc import Sequence
from functools import partial
from string import Formatter
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
import polars as pl
from pydantic import AfterValidator

from gardenpath.jobs.steps import StorageKey, step
from gardenpath.measures.base import CausalSettings, Measure, declare_added_setting
from gardenpath.measures.selection import select_questions
from gardenpath.models.conventions import render_chat_affixes
from gardenpath.store.shards import Tables

if TYPE_CHECKING:
    from gardenpath.jobs.job import Job
    from gardenpath.models.loading import Model

FIRST_VERSION_HASH = "7d4c59158805fcaf0800"
# These were written before any of them was compared with participants' answers.
PROMPTS = (
    "Answer the question with Yes or No.\nSentence: {sentence}\nQuestion: {question}",
    "{sentence}\n{question} Yes or no?",
    "{sentence}\nAccording to this sentence: {question}",
)
DEFAULTS_BY_HEAD: dict[str, dict[str, Any]] = {
    "causal": {"prompts": PROMPTS[:1], "remove_bias": True},
    "seq2seq": {"prompts": PROMPTS, "remove_bias": False},
}
ANSWER_CUE = "\nAnswer:"
CONTENT_FREE_SENTENCE = "N/A"
ANSWER_SPELLINGS = (("Yes", "yes"), ("No", "no"))


def _validate_prompt(prompt: str) -> str:
    fields = {
        (name, format_spec, conversion)
        for _, name, format_spec, conversion in Formatter().parse(prompt)
        if name is not None
    }
    if fields != {("sentence", "", None), ("question", "", None)}:
        raise ValueError(f"prompt {prompt!r} must contain {{sentence}} and {{question}}, and no other field")
    return prompt


class Settings(CausalSettings):
    # None selects the value in DEFAULTS_BY_HEAD.
    prompts: tuple[Annotated[str, AfterValidator(_validate_prompt)], ...] | None = declare_added_setting(
        None, min_length=1
    )
    remove_bias: bool | None = declare_added_setting(None)


def select_yes_no_questions(relations: Tables, sentences: pl.DataFrame, _: Settings) -> Tables:
    questions = select_questions(relations, sentences, "yes_no")
    return {"questions": questions.select("question_id", "context", "sentence", "question")}


def run_measure(job: Job, settings: Settings) -> None:
    options = DEFAULTS_BY_HEAD[job.checkpoint.head] | settings.model_dump(include={"prompts", "remove_bias"})
    # The step's default arguments are not bound, so that they stay out of the cache key.
    bound_step = partial(answer_questions, **({} if options == DEFAULTS_BY_HEAD["causal"] else options))
    words_per_prompt = pl.concat_str("context", "sentence", "question").str.count_matches(" ") + 20
    word_count = words_per_prompt * len(options["prompts"])
    job.publish_results(job.run_model("answers", job.inputs["questions"], bound_step, word_count))


@step(
    version=1,
    storage_key=StorageKey(
        "answer_questions", {"prompts": "prompts", "remove_bias": "remove_bias"}, FIRST_VERSION_HASH
    ),
    uses_chat_template=True,
)
def answer_questions(
    model: Model, rows: pl.DataFrame, prompts: Sequence[str] = PROMPTS[:1], remove_bias: bool = True
) -> Tables:
    texts = [
        f"{context} {sentence}".strip() for context, sentence in rows.select("context", "sentence").rows()
    ]
    inputs = [
        prompt.format(sentence=sentence, question=question)
        for sentences in ([texts, [CONTENT_FREE_SENTENCE] * len(texts)] if remove_bias else [texts])
        for prompt in prompts
        for sentence, question in zip(sentences, rows["question"], strict=True)
    ]
    # An item's conditions often have the same question, and therefore the same prior.
    unique_inputs = list(dict.fromkeys(inputs))
    log_odds_by_input = dict(zip(unique_inputs, _compute_yes_log_odds(model, unique_inputs), strict=True))
    raw, *priors = np.reshape([log_odds_by_input[text] for text in inputs], (-1, len(prompts), len(rows)))
    log_odds = {"raw_p_yes": raw.mean(0)}
    corrected = raw
    if remove_bias:
        log_odds["prior_p_yes"] = priors[0].mean(0)
        corrected = raw - priors[0]
    log_odds["p_yes"] = corrected.mean(0)
    if len(prompts) > 1:
        log_odds |= {"lowest_p_yes": corrected.min(0), "highest_p_yes": corrected.max(0)}
    probabilities = {column: 1 / (1 + np.exp(-values)) for column, values in log_odds.items()}
    return {"yes_no_answers": pl.DataFrame({"key": rows["key"]} | probabilities)}


def _compute_yes_log_odds(model: Model, prompts: list[str]) -> np.ndarray:
    from gardenpath.models.seq2seq import compute_answer_logits

    if model.network.config.is_encoder_decoder:
        yes, no = compute_answer_logits(model, prompts, ANSWER_SPELLINGS).T
    else:
        yes, no = _compute_causal_answer_logits(model, prompts).T
    return yes - no


def _compute_causal_answer_logits(model: Model, prompts: list[str]) -> np.ndarray:
    """Return one row per prompt, with the log probabilities of yes and no, summed over their spellings."""
    from gardenpath.models.alignment import validate_token_count
    from gardenpath.models.causal import predict_targets
    from gardenpath.models.prefix_trees import Query

    def encode_text(text: str, is_user_text: bool = False) -> list[int]:
        return model.tokenizer.encode(text, add_special_tokens=False, split_special_tokens=is_user_text)

    spellings = [spelling for answer in ANSWER_SPELLINGS for spelling in answer]
    if model.tokenizer.chat_template:
        prefix_ids, suffix_ids = map(encode_text, render_chat_affixes(model.tokenizer))
        cue, answers = "", [encode_text(spelling) for spelling in spellings]
    else:
        prefix_ids = [] if model.start_token_id is None else [model.start_token_id]
        suffix_ids = []
        cue, cue_length = ANSWER_CUE, len(encode_text(ANSWER_CUE))
        answers = [encode_text(f"{cue} {spelling}")[cue_length:] for spelling in spellings]
    queries = []
    for prompt in prompts:
        prompt_ids = prefix_ids + encode_text(prompt + cue, is_user_text=True) + suffix_ids
        validate_token_count(model, len(prompt_ids) + max(map(len, answers)), prompt)
        queries += [Query(prompt_ids + answer[:-1], answer) for answer in answers]
    log_p = np.array([predictions.log_p_target.sum() for predictions in predict_targets(model, queries)])
    return np.logaddexp.reduce(log_p.reshape(-1, 2, 2), axis=2)


MEASURE = Measure(
    heads=("causal", "seq2seq"),
    settings=Settings,
    select=select_yes_no_questions,
    run=run_measure,
    steps=[answer_questions],
    first_version_hash=FIRST_VERSION_HASH,
)
