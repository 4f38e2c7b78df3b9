"""Irwin, Wilson and Marantz (2023), "BERT Shows Garden Path Effects": answers and probes."""
