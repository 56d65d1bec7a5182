"""A run's results in their metabolic context, as graphs."""
