// A gene, compound or pathway of a network, by the names that the library's queries accept.
MATCH (node:Eigenpath)
WHERE node.key STARTS WITH $prefix
  AND any(name IN [node.id, node.name] + CASE WHEN node:Compound THEN node.synonyms ELSE [] END
    WHERE toLower(name) = toLower($name))
RETURN node.id AS id LIMIT 1
