"""Lists the sections of the report's appendix."""

from gardenpath_analysis.methods import checks_section, section

ANALYSES = (checks_section.ANALYSIS, section.ANALYSIS)
