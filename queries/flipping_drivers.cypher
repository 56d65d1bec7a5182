// Which genes are driven up in one run and down in another?
// $network: a network's name
// A joint run would count its gene run twice.
MATCH (run:Run:Eigenpath {network: $network, kind: 'genes'})
MATCH (run)-[driver:DRIVER_UP|DRIVER_DOWN]->(gene:Gene)
WITH run, driver, gene ORDER BY run.name
WITH gene.id AS id, gene.name AS gene,
  collect(CASE type(driver) WHEN 'DRIVER_UP' THEN run.name END) AS up_in,
  collect(CASE type(driver) WHEN 'DRIVER_DOWN' THEN run.name END) AS down_in
WHERE up_in <> [] AND down_in <> []
RETURN id, gene, up_in, down_in
ORDER BY size(up_in) + size(down_in) DESC, gene
