// Which modules recur in the runs of an atlas?
// $atlas: the atlas's name (default: "atlas")
OPTIONAL MATCH (module:Module:Eigenpath {atlas: $atlas})
WITH module ORDER BY module.rank
RETURN module.id AS id, module.name AS module, module.pathway AS pathway,
  COUNT { MATCH (run:Run)-[:FOUND]->()-[:INSTANCE_OF]->(module) RETURN DISTINCT run } AS runs,
  COUNT { (module)<-[:MODULE_SCORE {direction: 'up'}]-() } AS up,
  COUNT { (module)<-[:MODULE_SCORE {direction: 'down'}]-() } AS down,
  module.members AS members,
  CASE WHEN module IS NULL
    THEN 'No atlas named ' + $atlas + ' has any modules. `eigenpath runs atlas` makes one.'
  END AS note
