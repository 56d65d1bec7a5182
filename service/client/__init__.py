"""What Python users call: the graph, its runs, and the analyses without a database."""
