"""The replicated papers, a directory each, and the scorecard of their published figures."""
