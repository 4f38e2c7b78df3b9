"""Runs a measure's steps on the inputs that have no result yet, locally or on a cluster."""
