"""Reference values that R computed from synthetic data, stored so that the tests do not need R.

`RECORD_R=1 pytest FILE` reruns the file's R code, and rewrites the JSON file beside it. That needs
Rscript on the PATH, with lmerTest, emmeans, ordinal and jsonlite.
"""

import json
import os
import subprocess
import tempfile
from pathlib import Path

import pytest

R_TEMPLATE = """
suppressMessages({{library(lmerTest); library(emmeans)}})
options(contrasts = c("contr.sum", "contr.poly"))
emm_options(lmer.df = "satterthwaite", lmerTest.limit = 1e6)
exact <- lmerControl(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-9, maxfun = 1e6))
rows <- read.csv("rows.csv", stringsAsFactors = TRUE)
value <- local({{{code}}})
jsonlite::write_json(value, "value.json", digits = I(8), auto_unbox = TRUE)
"""


@pytest.fixture
def evaluate_in_r(request):
    """Return a function that evaluates R `code` on the data frame `rows`. A test may call it once."""
    path = request.path.with_suffix(".json")

    def evaluate_code(rows, code):
        values_by_test = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
        if os.environ.get("RECORD_R"):
            with tempfile.TemporaryDirectory() as directory:
                rows.write_csv(Path(directory, "rows.csv"))
                Path(directory, "run.R").write_text(R_TEMPLATE.format(code=code), encoding="utf-8")
                subprocess.run(["Rscript", "run.R"], cwd=directory, check=True)
                values_by_test[request.node.name] = json.loads(Path(directory, "value.json").read_bytes())
            lines = (
                f"{json.dumps(name)}: {json.dumps(values_by_test[name])}" for name in sorted(values_by_test)
            )
            path.write_text("{\n" + ",\n".join(lines) + "\n}\n")
        return values_by_test[request.node.name]

    return evaluate_code
