"""Probes of the models' hidden states."""
