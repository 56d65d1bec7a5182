"""Each source's files become a validated `Network`, and then the graph."""
