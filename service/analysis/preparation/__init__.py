"""A table becomes measurements, for genes and metabolites alike."""
