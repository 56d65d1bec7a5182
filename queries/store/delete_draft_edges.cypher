MATCH (:Draft:Eigenpath)<-[edge]-()
WITH edge LIMIT $limit
DELETE edge
RETURN count(*) AS deleted
