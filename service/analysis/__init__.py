"""From a user's table and some sets to a run. Nothing here knows of Neo4j or the terminal."""
