"""A run's hits in their metabolic context, as networkx graphs."""
