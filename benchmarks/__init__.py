"""Each measure beside its peer. Run with `make bench`, or `make bench ONLY=qa` for some."""
