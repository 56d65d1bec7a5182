"""The papers' own recipes, faults included, for comparing with the literature."""
