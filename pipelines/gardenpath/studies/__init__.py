"""The study format: reading, validating and writing studies, and converting the public ones."""
