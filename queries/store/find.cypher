MATCH (node:Eigenpath {key: $key})
RETURN properties(node) AS properties
