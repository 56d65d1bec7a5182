"""Genome-scale metabolic models: SBML files, and pinned releases of some open ones."""
