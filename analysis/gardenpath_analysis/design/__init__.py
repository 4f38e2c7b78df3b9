"""The analysis of a study's experimental design: condition means, contrasts, mixed models and write-up."""
