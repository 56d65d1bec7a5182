// Each row is [type, end's key, properties].
MATCH (start:Eigenpath {key: $start})
UNWIND $rows AS row
MATCH (end:Eigenpath {key: row[1]})
CREATE (start)-[edge:$(row[0])]->(end)
SET edge = row[2]
