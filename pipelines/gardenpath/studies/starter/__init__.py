"""The starter study, which ships with the package."""
