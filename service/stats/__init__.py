"""Statistics on arrays. Nothing here knows of Neo4j, files or the terminal."""
