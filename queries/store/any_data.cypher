// Is there any node besides the one that records an empty store's format?
MATCH (node) WHERE NOT node:Eigenpath:Store
RETURN 1 LIMIT 1
