"""Mixed-effects models and the bootstrap. No module in this package refers to a particular study."""
