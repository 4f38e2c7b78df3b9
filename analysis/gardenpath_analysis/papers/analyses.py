"""Lists the analyses of the replicated papers."""

from gardenpath_analysis.papers import published_figures
from gardenpath_analysis.papers.irwin2023 import analysis as irwin2023
from gardenpath_analysis.papers.wang_sadrzadeh import analysis as wang_sadrzadeh

ANALYSES = (irwin2023.ANALYSIS, wang_sadrzadeh.ANALYSIS)
# Separate from ANALYSES, because the registry lists it after the plugins.
SCORECARD = published_figures.ANALYSIS
