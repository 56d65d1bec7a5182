// Which genes drive the response in several runs?
// $network: a network's name
// $runs: the fewest runs that count (default: 2)
// A joint run would count its gene run twice.
MATCH (run:Run:Eigenpath {network: $network, kind: 'genes'})
MATCH (run)-[driver:DRIVER_UP|DRIVER_DOWN]->(gene:Gene)
WITH run, driver, gene ORDER BY run.name
WITH gene.id AS id, gene.name AS gene, count(*) AS runs,
  collect(CASE type(driver) WHEN 'DRIVER_UP' THEN run.name END) AS up_in,
  collect(CASE type(driver) WHEN 'DRIVER_DOWN' THEN run.name END) AS down_in
WHERE runs >= toInteger($runs)
RETURN id, gene, runs, up_in, down_in
ORDER BY runs DESC, gene
