"""Connected stretches of metabolism that moved together: found, tested and named."""
