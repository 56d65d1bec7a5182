// Delete the compressed tables of $deletable owners. The rest may be too many, so they become drafts.
MATCH (owner:Eigenpath)-[keeps:KEEPS]->(table:Eigenpath&(Catalogue|RunTable))
WHERE table.data IS NOT NULL
DELETE keeps
SET table:Draft
REMOVE table:Catalogue:RunTable
WITH owner, table WHERE owner.key IN $deletable
DETACH DELETE table
