"""Lists the analyses of predictors."""

from gardenpath_analysis.predictors import (
    constructions,
    correlations,
    leaderboard,
    milliseconds,
    mixed_models,
    norming,
    syntaxgym,
)

ANALYSES = (
    correlations.ANALYSIS,
    constructions.ANALYSIS,
    milliseconds.ANALYSIS,
    leaderboard.ANALYSIS,
    syntaxgym.ANALYSIS,
    norming.ANALYSIS,
    mixed_models.ANALYSIS,
)
