// The tables that a network or a run keeps whole.
MATCH (:Eigenpath {key: $key})-[:KEEPS]->(pack:Eigenpath)
RETURN pack.name AS name, pack.data AS data
