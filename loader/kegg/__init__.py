"""KEGG as a source: its REST service, its KGML maps and its name lists."""
