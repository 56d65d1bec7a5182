// Hide nodes from every query by label, until they are published or removed.
MATCH (node:Eigenpath) WHERE node.key STARTS WITH $prefix AND NOT node:Draft
SET node.labels = [label IN labels(node) WHERE label <> 'Eigenpath']
REMOVE node:$(node.labels)
SET node:Draft
