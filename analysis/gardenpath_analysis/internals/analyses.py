"""Lists the analyses of the models' hidden states."""

from gardenpath_analysis.internals import probe_models

ANALYSES = (probe_models.ANALYSIS,)
