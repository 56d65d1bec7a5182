// The compressed tables of a network or a run.
MATCH (:Eigenpath {key: $key})-[:KEEPS]->(table:Eigenpath) WHERE table.data IS NOT NULL
RETURN table.name AS name, table.data AS data
