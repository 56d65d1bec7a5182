// In which experiments does a module of an atlas move, and where most?
// $module: the module's id or name, or the name of one of its members (default: "M1")
// $atlas: the atlas's name (default: "atlas")
OPTIONAL MATCH (module:Module:Eigenpath {atlas: $atlas})
WHERE any(name IN [module.id, module.name] + module.members
  WHERE toLower(name) = toLower(toString($module)))
// A module's id beats a gene that is called the same.
WITH module ORDER BY toLower(module.id) = toLower(toString($module)) DESC, module.rank LIMIT 1
OPTIONAL MATCH (run:Run:Eigenpath)-[scored:MODULE_SCORE]->(module)
WHERE scored.direction IN ['up', 'down']
RETURN run.name AS run, module.name AS module, scored.direction AS direction,
  scored.score AS score, scored.error AS error, scored.q AS q, run.comparison AS comparison,
  CASE WHEN module IS NULL
    THEN 'There is no module ' + toString($module) + ' in an atlas named ' + $atlas
      + '. The query `modules` lists them, once `eigenpath runs atlas` has made one.'
  END AS note
ORDER BY abs(score) DESC, run
