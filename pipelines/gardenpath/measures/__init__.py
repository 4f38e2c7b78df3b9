"""The measures that models compute. A measure depends on sentences and models, and on no specific paper."""

MEASURE_NAMES = ("qa", "yes_no", "roles", "surprisal", "signalling_fraction", "reanalysis", "commitment")
