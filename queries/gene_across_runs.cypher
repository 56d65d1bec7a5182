// How did one gene move in every run that measured it?
// $network: a network's name
// $gene: a gene's id or symbol
MATCH (gene:Gene:Eigenpath {network: $network})
WHERE toLower(toString($gene)) IN [toLower(gene.id), toLower(gene.name)]
MATCH (run:Run:Eigenpath)-[measured:MEASURED]->(gene)
RETURN run.name AS run, gene.name AS gene, measured.log2_fold_change AS log2_fold_change,
  measured.q AS q, measured.network_q AS network_q, measured.driver AS driver,
  run.comparison AS comparison
ORDER BY run
