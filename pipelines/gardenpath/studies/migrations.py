"""Migrates a study that an earlier release stored, in memory. Its files are not changed."""

from dataclasses import replace

from gardenpath.studies.format import Study
from gardenpath.studies.public.catalogue import PUBLIC_STUDIES


def migrate_study(study: Study) -> Study:
    """Set a public study's `analysis.engine` from the catalogue, if it is `auto`, as in earlier releases."""
    plan = study.settings.analysis
    if study.name not in PUBLIC_STUDIES or plan.engine != "auto":
        return study
    engine = PUBLIC_STUDIES[study.name].settings.get("analysis", {}).get("engine", plan.engine)
    settings = study.settings.model_copy(update={"analysis": plan.model_copy(update={"engine": engine})})
    return replace(study, settings=settings)
