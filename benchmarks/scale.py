"""Time and peak memory as the input grows tenfold: `python -m benchmarks.scale [studies] [words]`."""

import random
import shutil
import sys
import tempfile
from pathlib import Path

import polars as pl
import transformers
import yaml

from benchmarks import inputs
from benchmarks.timing import print_table, time_command
from gardenpath.params import read_params

GARDENPATH = [sys.executable, "-m", "gardenpath"]
WORD_COUNTS = (10_000, 100_000, 1_000_000)
SMALL_MODEL = "EleutherAI/pythia-70m"
SENTENCE_WORDS = 20
# Real models would take hours, and would hide the pipeline's own costs behind theirs, which are linear.
TINY = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
TINY_MODELS = {
    "qa": ("deepset/bert-base-cased-squad2", "AutoModelForQuestionAnswering"),
    "yes_no": ("openai-community/gpt2", "AutoModelForCausalLM"),
    "surprisal": ("openai-community/gpt2", "AutoModelForCausalLM"),
    "signalling_fraction": ("google-bert/bert-base-cased", "AutoModelForMaskedLM"),
}


def time_word_counts(directory: Path) -> None:
    """Words of the probe corpus in random order, so that no sentence repeats."""
    corpus, rng = (
        inputs.load_study_relations("ewt_propbank")["corpus_words"]["word"].to_list(),
        random.Random(0),
    )
    rows = []
    for count in WORD_COUNTS:
        lines = (" ".join(rng.choices(corpus, k=SENTENCE_WORDS)) for _ in range(count // SENTENCE_WORDS))
        (directory / "text.txt").write_text("\n".join(lines), encoding="utf-8")
        command = [*GARDENPATH, "score", "text.txt", "--model", SMALL_MODEL, "--output", "scored.parquet"]
        rows.append([f"{count:,}", *map(str, time_command(command, cwd=directory).round_values())])
    print_table(["Words", "Time (s)", "Memory (GB)"], rows)


def time_study_sizes(directory: Path) -> None:
    """The public studies, then the same with ten times the items, readings and answers."""
    params = _create_small_params(directory)
    rows: dict[str, list[str]] = {}
    for copies in (1, 10):
        repo = directory / f"times-{copies}"
        shutil.copytree("data", repo / "data")
        (repo / "params.yaml").write_text(yaml.safe_dump(params), encoding="utf-8")
        for table in repo.glob("data/*/*.csv"):
            _replicate_items(table, copies)
        measures = [
            ["measure", entry.stage, entry.name] for entry in read_params(repo / "params.yaml").entries
        ]
        for stage in (["prepare"], *measures, ["build"]):
            cost = time_command([*GARDENPATH, "stage", *stage], cwd=repo)
            rows.setdefault(stage[len(stage) // 2], []).extend(map(str, cost.round_values()))
            print(copies, stage, cost, file=sys.stderr)
    header = ["Stage", "Time (s)", "Memory (GB)", "Tenfold time (s)", "Tenfold memory (GB)"]
    print_table(header, [[stage, *costs] for stage, costs in rows.items()])


def _create_small_params(directory: Path) -> dict:
    """Activations come from a real model, since their size is what matters."""
    params = yaml.safe_load(Path("params.yaml").read_text(encoding="utf-8"))
    transformers.set_seed(0)
    for stage, (name, model_class) in TINY_MODELS.items():
        config = transformers.AutoConfig.from_pretrained(name, **TINY)
        getattr(transformers, model_class).from_config(config).save_pretrained(directory / stage)
        transformers.AutoTokenizer.from_pretrained(name).save_pretrained(directory / stage)
        params[stage]["models"] = {"tiny": {"id": str(directory / stage)}}
    params["signalling_fraction"]["completions"] = 5
    params["roles"] |= {"words_per_role": 1000, "models": {"bert": {"id": "google-bert/bert-base-uncased"}}}
    params["commitment"]["models"] = {}
    return params


def _replicate_items(table: Path, copies: int) -> None:
    """Each copy has items of its own, and its sentences start with another word."""
    rows = pl.read_csv(table, infer_schema=False)
    if "item" not in rows.columns:
        return
    parts = [rows]
    for copy in range(1, copies):
        changes = {
            "item": pl.col("item") + f"-{copy}",
            "passage": pl.col("passage") + f"-{copy}",
            "sentence": pl.col("sentence").str.replace(r"\w+", f"${{0}}{copy}"),
            "word": pl.lit(None, pl.String),
        }
        changed = (change.alias(name) for name, change in changes.items() if name in rows.columns)
        parts.append(rows.drop_nulls("item").with_columns(changed))
    pl.concat(parts).write_csv(table)


if __name__ == "__main__":
    for part in sys.argv[1:] or ("studies", "words"):
        with tempfile.TemporaryDirectory() as scratch:
            {"studies": time_study_sizes, "words": time_word_counts}[part](Path(scratch))
