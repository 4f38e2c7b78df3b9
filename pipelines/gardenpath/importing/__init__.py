"""The importer of users' stimuli and human data. Start at pipeline.py, which calls the stages in order."""

from gardenpath.importing.options import Options
from gardenpath.importing.pipeline import add
from gardenpath.importing.report import Summary

__all__ = ["Options", "Summary", "add"]
