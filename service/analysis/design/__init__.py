"""A sample sheet and the options become a linear model."""
