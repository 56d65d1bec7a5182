"""The default metabolite analysis, from samples or from a results table."""
