MATCH (draft:Draft:Eigenpath)
WITH draft LIMIT $limit
DETACH DELETE draft
