"""Lists the analyses of answers to comprehension questions."""

from gardenpath_analysis.comprehension import accuracy_deltas, answer_models, item_agreement, scoring

ANALYSES = (scoring.ANALYSIS, accuracy_deltas.ANALYSIS, item_agreement.ANALYSIS, answer_models.ANALYSIS)
