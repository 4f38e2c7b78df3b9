from pathlib import Path

import numpy as np
import polars as pl
import pytest
import torch
import transformers

import gardenpath
from gardenpath.measures.qa import expand_span_to_words
from gardenpath.measures.yes_no import ANSWER_CUE, PROMPTS
from gardenpath.models.hub import find_checkpoint
from gardenpath.models.loading import load_model
from gardenpath.params import read_params

BERT_QA = "deepset/bert-base-cased-squad2"
SMALL_T5 = "google/flan-t5-small"
SPELLINGS = (("Yes", "yes"), ("No", "no"))


def test_answer_span_can_start_at_offset_zero():
    answers = gardenpath.answer("Nurses handed the chart frowned.", "Who frowned?", BERT_QA)
    assert answers.select("answer", "answer_start").row(0) == ("Nurses", 0)


@pytest.mark.parametrize(
    ("span", "expected"),
    [
        ("keep", "beekeeper"),
        ("known", "well-known"),
        ("r ra", "beekeeper ran"),
        ("ran,", "ran,"),
        (" ", "well-known"),
    ],
)
def test_span_expands_to_word_boundaries(span, expected):
    sentence = "The well-known beekeeper ran, then hid."
    start = sentence.index(span)
    assert sentence[slice(*expand_span_to_words(sentence, start, start + len(span)))] == expected


def test_answers_match_irwin_et_al(public_sources):
    path = public_sources / "kyrawilson/gardenBERT/QA experiment/EMNLP 2022/GP_BERT.csv"
    published = pl.read_csv(path)[::10]
    computed = gardenpath.answer(published["Context"], published["Question"], BERT_QA)
    assert [answer.strip(".") for answer in computed["answer"]] == [
        " ".join(answer.split()).strip(".") for answer in published["Model_Ans"]
    ]


@pytest.mark.parametrize("name", ["distilbert/distilgpt2", "HuggingFaceTB/SmolLM2-135M-Instruct"])
def test_yes_no_probabilities_match_reference_forward_pass(name):
    model = load_model(find_checkpoint(name, "main", ("causal",)))
    tokenizer = model.tokenizer

    def compute_yes_odds(sentence):
        prompt = PROMPTS[0].format(sentence=sentence, question="Did Tom sing?")
        if tokenizer.chat_template:
            chat = [{"role": "user", "content": prompt}]
            text, space = tokenizer.apply_chat_template(chat, tokenize=False, add_generation_prompt=True), ""
        else:
            text, space = tokenizer.bos_token + prompt + ANSWER_CUE, " "
        with torch.inference_mode():
            p = model.network(torch.tensor([tokenizer.encode(text)])).logits[0, -1].softmax(0)
        yes, no = (
            sum(p[tokenizer.encode(space + spelling)].item() for spelling in spellings)
            for spellings in SPELLINGS
        )
        return yes / no

    answers = gardenpath.answer("Tom sang.", "Did Tom sing?", name).row(0, named=True)
    raw, prior = compute_yes_odds("Tom sang."), compute_yes_odds("N/A")
    assert answers["raw_p_yes"] == pytest.approx(raw / (1 + raw), abs=1e-3)
    assert answers["p_yes"] == pytest.approx(raw / (raw + prior), abs=1e-3)


def generate_reference_log_odds(model_id, prompts, **options):
    """Yield the log odds of yes for each prompt, from the `generate` method of transformers."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(model_id)
    network = transformers.AutoModelForSeq2SeqLM.from_pretrained(model_id)
    yes, no = (
        [tokenizer.encode(spelling, add_special_tokens=False)[0] for spelling in spellings]
        for spellings in SPELLINGS
    )
    options = {"max_new_tokens": 1, "output_logits": True, "return_dict_in_generate": True} | options
    for prompt in prompts:
        p = network.generate(**tokenizer(prompt, return_tensors="pt"), **options).logits[-1][0].softmax(0)
        yield (p[yes].sum() / p[no].sum()).log().item()


def test_seq2seq_log_odds_are_the_mean_over_prompts_of_generate():
    sentences, question = ["Tom sang.", "While Ann knitted the scarf slipped off her lap."], "Did Tom sing?"
    prompts = [
        prompt.format(sentence=text, question=question) for text in [*sentences, "N/A"] for prompt in PROMPTS
    ]
    *raw, prior = np.reshape(list(generate_reference_log_odds(SMALL_T5, prompts)), (3, -1))

    def approximate_log_odds(column, **settings):
        p = gardenpath.answer(sentences, question, SMALL_T5, **settings)[column].to_numpy()
        return pytest.approx(np.log(p / (1 - p)), abs=1e-3)

    assert np.mean(raw, 1) == approximate_log_odds("p_yes")
    assert np.min(raw, 1) == approximate_log_odds("lowest_p_yes")
    assert np.mean(raw - prior, 1) == approximate_log_odds("p_yes", remove_bias=True)
    assert np.array(raw)[:, 1] == approximate_log_odds("p_yes", prompts=[PROMPTS[1]])


def test_bart_answer_follows_forced_bos_token(tmp_path):
    torch.manual_seed(0)
    sizes = {
        "d_model": 16,
        "encoder_layers": 1,
        "decoder_layers": 1,
        "encoder_ffn_dim": 16,
        "decoder_ffn_dim": 16,
    }
    config = transformers.BartConfig(**sizes, init_std=0.3, forced_eos_token_id=None)
    transformers.BartForConditionalGeneration(config).save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained("deepset/roberta-base-squad2").save_pretrained(tmp_path)
    (expected,) = generate_reference_log_odds(
        tmp_path, ["Tom sang. Did he?"], max_new_tokens=2, forced_bos_token_id=0
    )
    (p,) = gardenpath.answer("Tom sang.", "Did he?", str(tmp_path), prompts=["{sentence} {question}"])[
        "p_yes"
    ]
    assert np.log(p / (1 - p)) == pytest.approx(expected, abs=1e-3)


def test_default_yes_no_model_has_at_least_ninety_percent_accuracy():
    """The questions are synthetic and model-written."""
    params = read_params(Path(__file__).parents[2] / "params.yaml")
    (entry,) = (entry for entry in params.entries if entry.stage == "yes_no")
    questions = Path(__file__).with_name("plain_questions.csv")
    answers = gardenpath.answer(questions, model=entry.model, revision=entry.revisions[0])
    assert (answers["answer"] == answers["key"]).mean() >= 0.9


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gardenpath.answer("A b.", "Who?", "distilbert/distilbert-base-cased"), "has no extractive"),
        (lambda: gardenpath.score("A b.", model=SMALL_T5), "has no causal or masked head"),
        (
            lambda: gardenpath.answer("A b.", "Is it?", SMALL_T5, prompts=["{sentence}?"]),
            "must contain {sentence} and {question}",
        ),
        (lambda: gardenpath.answer("A b.", "Is it?", SMALL_T5, prompts=[]), "prompts: .* at least 1"),
        (lambda: gardenpath.answer("word " * 600, "Is it?", SMALL_T5), "exceeds the context length 512"),
        (lambda: gardenpath.score("A b.", "sf", "distilbert/distilgpt2"), "has no masked head"),
        (lambda: gardenpath.score("A b.", model="not a/model/name"), "not a/model/name .* was not found"),
        (lambda: gardenpath.score(["A b.", " | "]), "sentence 2: 0 words"),
        (lambda: gardenpath.score("word " * 101, "sf"), "101 words"),
        (lambda: gardenpath.score("A b.", "sf", samples=3), "samples: unknown setting"),
        (lambda: gardenpath.answer(["A b.", "C d."], ["Who?"] * 3), "2 sentences and 3 questions"),
    ],
)
def test_invalid_arguments_raise_descriptive_errors(call, message):
    with pytest.raises(gardenpath.GardenpathError, match=message):
        call()
