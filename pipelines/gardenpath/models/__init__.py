"""Inference with language models and parsers, independent of studies, papers and the database."""

import os

# Spin-waiting threads double the run time when another process occupies a core.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
# For a model with only .bin weights, transformers would start a thread that asks the Hub to convert them.
os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
# By default, oneDNN and torch both cache kernels for the last 1,024 batch shapes, which takes a gigabyte.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "32")
os.environ.setdefault("LRU_CACHE_CAPACITY", "32")
