"""Exports a study's items as a runnable experiment."""
