MATCH (node:Eigenpath) WHERE node.key STARTS WITH $prefix AND node:Draft
SET node:$(node.labels)
REMOVE node:Draft, node.labels
