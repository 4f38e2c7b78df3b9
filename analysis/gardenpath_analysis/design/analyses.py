"""Lists the analyses of a study's design."""

from gardenpath_analysis.design.models import DESIGN_MODELS
from gardenpath_analysis.design.write_up import WRITE_UP

ANALYSES = (DESIGN_MODELS, WRITE_UP)
