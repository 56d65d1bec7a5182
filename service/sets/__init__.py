"""Gene and compound sets cut from a network."""
