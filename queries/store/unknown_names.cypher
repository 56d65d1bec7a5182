// What is wrong with the names that a query was given. Each has a `kind`, and the owner is first.
WITH $names AS names
OPTIONAL MATCH (run:Run:Eigenpath {name: names[0].name}) WHERE names[0].kind <> 'network'
OPTIONAL MATCH (network:Network:Eigenpath)
WHERE network.name = CASE names[0].kind WHEN 'network' THEN names[0].name ELSE run.network END
UNWIND names AS each
WITH run, network, each.kind AS kind, each.name AS name, toLower(toString(each.name)) AS given
WITH run, network, kind, name, given, CASE
  WHEN kind = 'network' THEN COLLECT { MATCH (node:Network:Eigenpath) RETURN node }
  WHEN kind ENDS WITH 'run' THEN COLLECT {
    MATCH (node:Run:Eigenpath)
    WHERE kind = 'run' OR node.kind IN ['joint', replace(kind, ' run', 's')]
    RETURN node ORDER BY node.created DESC
  }
  WHEN kind = 'region' THEN COLLECT { MATCH (run)-[:FOUND]->(node) RETURN node ORDER BY node.rank }
  ELSE COLLECT {
    MATCH (node:Eigenpath) WHERE node.key STARTS WITH network.prefix + kind + 's:' RETURN node
  }
END AS nodes
WHERE none(node IN nodes WHERE CASE
  WHEN node:Run OR node:Network THEN node.name = name
  WHEN node:Pathway THEN toLower(node.id) ENDS WITH given OR toLower(node.name) CONTAINS given
  WHEN node:Region THEN toLower(node.id) = given OR toLower(node.name) CONTAINS given
  ELSE any(each IN node.synonyms + node.id WHERE toLower(each) = given
    OR (node:Compound AND toLower(each) IN ['l-' + given, 'd-' + given]))
END)
WITH run, network, kind, name, COLLECT {
  UNWIND nodes AS node
  WITH node WHERE node:Run OR node:Network OR node:Region
    OR any(each IN coalesce(node.synonyms, [node.name]) WHERE toLower(each) CONTAINS given)
  RETURN CASE WHEN node:Region THEN node.id ELSE node.name END
} AS others
WITH kind, name, CASE
  WHEN kind = 'region' THEN 'The run ' + run.name + ' has no region '
  WHEN kind ENDS WITH 'run' AND NOT EXISTS { (:Run:Eigenpath {name: name}) }
    THEN 'There is no run named '
  WHEN kind = 'network' OR kind ENDS WITH 'run' THEN 'There is no ' + kind + ' named '
  ELSE coalesce('None of the ' + kind + 's of ' + network.name + ' is called ',
    'The run has no network, and so no ' + kind + ' ')
END + "'" + name + "'." + coalesce(
  ' Try: ' + reduce(text = others[0], each IN others[1..8] | text + '; ' + each) + '.', ''
) AS note
RETURN note LIMIT 1
