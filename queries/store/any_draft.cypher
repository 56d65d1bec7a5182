MATCH (draft:Draft:Eigenpath)
RETURN 1 LIMIT 1
