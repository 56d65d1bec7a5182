"""The default gene analysis, from samples or from a results table."""
