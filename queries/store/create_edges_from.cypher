// Each row is [end's key, properties].
MATCH (start:Eigenpath {key: $start})
UNWIND $rows AS row
MATCH (end:Eigenpath {key: row[0]})
CREATE (start)-[edge:$($type)]->(end)
SET edge = row[1]
