// Which compounds join the pathways of a run's drivers? (The second view.)
// $run: a gene run's name
MATCH path = (:Run:Eigenpath {name: $run})-[:DRIVER_UP|DRIVER_DOWN]->
  (:Gene)-[:IN_PATHWAY]->(pathway:Pathway {shown: true})
WITH pathway, collect(path) AS drivers
MATCH link = (compound:Compound)-[:IN_PATHWAY]->(pathway)
WITH compound, collect(pathway.name) AS pathways, collect(link) AS links,
  collect(drivers) AS drivers
WHERE size(pathways) > 1
RETURN compound.id AS id, compound.name AS compound, pathways, [links, drivers] AS path
ORDER BY size(pathways) DESC, id
