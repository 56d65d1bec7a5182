// Each row has a node's key, and properties to set on it.
UNWIND $rows AS row
MATCH (node:Eigenpath {key: row.key})
SET node += row
