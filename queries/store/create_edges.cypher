// Each row is [start's key, end's key, properties].
UNWIND $rows AS row
MATCH (start:Eigenpath {key: row[0]})
MATCH (end:Eigenpath {key: row[1]})
CREATE (start)-[edge:$($type)]->(end)
SET edge = row[2]
