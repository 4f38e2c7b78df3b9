"""Renders the R script that refits a mixed model with lme4, from its exported rows."""

import re
from collections.abc import Sequence

from gardenpath.formula import rename_variables
from gardenpath_analysis.database import Database, Record, run_query

SCRIPT_TEMPLATE = """\
# {title}
# Run it in this folder: Rscript {stem}.R
{imports}
rows <- read.csv("{stem}.csv", na.strings = "", check.names = FALSE, encoding = "UTF-8")
{renaming}fit <- {function}({formula}, data = rows{options})
print(summary(fit))

# gardenpath's estimates, to compare:
{estimates}
"""
LME4_IMPORT = "library(lme4)\n"
# lmerTest adds Satterthwaite's tests to lme4's summary.
LMERTEST_IMPORT = 'if (requireNamespace("lmerTest", quietly = TRUE)) library(lmerTest)\n'
# glmer's default optimizer often terminates before the optimum.
GLMER_CONTROL = ', control = glmerControl(optimizer = "bobyqa", optCtrl = list(maxfun = 200000))'
R_RESERVED_WORD = re.compile(
    r"if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA(_(integer|real|character|complex)_)?"
)
R_IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z0-9_]*")


def render_r_script(db: Database, fit: Record, stem: str, columns: Sequence[str]) -> str:
    """Return the script for `fit`, a row of `mixed_models`. It reads `columns` from the file `{stem}.csv`.

    The formula is safe to evaluate, because it has passed a parser that accepts only names and operators.
    A column whose name R cannot parse in every locale is renamed to `column.N`.
    """
    aliases = {
        name: f"column.{number}"
        for number, name in enumerate(columns, start=1)
        if R_RESERVED_WORD.fullmatch(name) or not R_IDENTIFIER.fullmatch(name)
    }
    imports, function, options = _select_fit_call(fit)
    terms = run_query(db, "FROM mixed_model_terms WHERE fit_id = ? AND estimate IS NOT NULL", fit["fit_id"])
    return SCRIPT_TEMPLATE.format(
        title=_collapse_whitespace(f"{fit['study']}, {fit['analysis']}: {fit['name']}"),
        stem=stem,
        imports=imports,
        renaming="".join(
            f'names(rows)[{columns.index(name) + 1}] <- "{alias}"  # {_collapse_whitespace(name)}\n'
            for name, alias in aliases.items()
        ),
        function=function,
        formula=rename_variables(fit["formula_used"], aliases),
        options=options,
        estimates="\n".join(
            f"#   {_collapse_whitespace(term)} = {estimate:.6g}"
            for term, estimate in terms["term", "estimate"].rows()
        ),
    )


def _select_fit_call(fit: Record) -> tuple[str, str, str]:
    """Return the R imports, the fitting function, and its arguments after `data`."""
    has_random_effects = "|" in fit["formula_used"]
    if fit["family"] == "binomial":
        if has_random_effects:
            return LME4_IMPORT, "glmer", f", family = binomial{GLMER_CONTROL}"
        return "", "glm", ", family = binomial"
    if has_random_effects:
        return LME4_IMPORT + LMERTEST_IMPORT, "lmer", f", REML = {str(fit['reml']).upper()}"
    return "", "lm", ""


def _collapse_whitespace(text: str) -> str:
    """Put `text` on one line, since a line break in a user-supplied name would end its R comment."""
    return " ".join(text.split())
