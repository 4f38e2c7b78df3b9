"""The public studies: their sources, and their conversion to the study format."""
