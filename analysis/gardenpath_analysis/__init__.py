"""The built-in statistics, findings and report. Only `gardenpath.api` and `gardenpath.cli` import it."""
