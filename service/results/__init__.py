"""What an analysis found, as plain data that every other layer can read."""
