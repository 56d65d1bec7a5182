"""KEGG files and REST replies become a validated `Network`, and then the graph."""
