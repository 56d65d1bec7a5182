// Which drivers of a run did the same analysis on pathway sets miss?
// $run: a gene run's name
// $pathway_run: a gene run's name: the same comparison, run with --pathways
MATCH (other:Run:Eigenpath {name: $pathway_run})
MATCH (:Run:Eigenpath {name: $run})-[driver:DRIVER_UP|DRIVER_DOWN]->(gene:Gene)
WHERE NOT EXISTS { (other)-[:DRIVER_UP|DRIVER_DOWN]->(gene) }
RETURN gene.id AS id, gene.name AS gene, driver.direction AS direction,
  driver.log2_fold_change AS log2_fold_change, driver.q AS q,
  COLLECT {
    MATCH (gene)-[:IN_PATHWAY]->(pathway:Pathway {shown: true})
    RETURN pathway.name ORDER BY pathway.name
  } AS pathways
ORDER BY abs(driver.t) DESC, id
