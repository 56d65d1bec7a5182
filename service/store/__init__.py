"""Networks, set collections and runs in Neo4j. Each is written in one transaction."""
