// Which of the pathways of a run's drivers share compounds? (The third view.)
// $run: a gene run's name
MATCH path = (:Run:Eigenpath {name: $run})-[:DRIVER_UP|DRIVER_DOWN]->
  (:Gene)-[:IN_PATHWAY]->(pathway:Pathway {shown: true})
WITH collect(DISTINCT pathway) AS pathways, collect(path) AS drivers
UNWIND pathways AS first
MATCH link = (first)-[shares:SHARES_COMPOUNDS]->(second)
WHERE second IN pathways
RETURN first.name AS pathway, second.name AS linked_to, shares.compounds AS compounds,
  [link] + [each IN drivers WHERE last(nodes(each)) IN [first, second]] AS path
ORDER BY compounds DESC, pathway, linked_to
