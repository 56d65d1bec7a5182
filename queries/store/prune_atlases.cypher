// After a run has gone: delete the modules that no longer recur, and atlases of fewer than two runs.
MATCH (atlas:Atlas:Eigenpath)
WITH atlas, COUNT { (atlas)<-[:IN_ATLAS]-(:Run) } < 2 AS is_spent
CALL (atlas, is_spent) {
  MATCH (module:Module)-[:IN_ATLAS]->(atlas)
  WHERE is_spent OR atlas.min_runs > COUNT {
    MATCH (run:Run)-[:FOUND]->(:Region)-[:INSTANCE_OF]->(module)
    RETURN DISTINCT run
  }
  DETACH DELETE module
}
WITH atlas WHERE is_spent
DETACH DELETE atlas
