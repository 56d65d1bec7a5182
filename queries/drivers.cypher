// Which genes drive the response in a run?
// $run: a gene run's name
MATCH (run:Run:Eigenpath {name: $run})-[driver:DRIVER_UP|DRIVER_DOWN]->(gene:Gene)
RETURN gene.id AS id, gene.name AS gene, driver.direction AS direction,
  driver.log2_fold_change AS log2_fold_change, driver.q AS q, driver.network_q AS network_q,
  driver.driver_q AS driver_q, driver.region AS region, gene.description AS description
ORDER BY abs(driver.t) DESC, id
