"""Models' predictors against reading times: correlations, calibration and the leaderboard."""
