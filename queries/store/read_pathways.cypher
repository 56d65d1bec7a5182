MATCH (pathway:Eigenpath) WHERE pathway.key STARTS WITH $prefix
RETURN pathway.id AS id, pathway.name AS name, pathway.number AS number,
  [(gene:Gene:Eigenpath)-[:IN_PATHWAY]->(pathway) | gene.id] AS genes,
  [(reaction:Reaction:Eigenpath)-[:IN_PATHWAY]->(pathway) | reaction.id] AS reactions,
  [(compound:Compound:Eigenpath)-[:IN_PATHWAY]->(pathway) | compound.id] AS compounds
ORDER BY id
