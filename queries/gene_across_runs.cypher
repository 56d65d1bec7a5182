// How did one gene move in every run that measured it?
// $network: a network's name
// $gene: a gene's id, symbol or synonym
WITH toLower(toString($gene)) AS given
MATCH (gene:Gene:Eigenpath {network: $network})
WHERE any(name IN gene.synonyms + gene.id WHERE toLower(name) = given)
// A gene's own symbol beats another's synonym.
WITH given IN [toLower(gene.id), toLower(gene.name)] AS exact, collect(gene) AS genes
ORDER BY exact DESC LIMIT 1
UNWIND genes AS gene
MATCH (run:Run:Eigenpath)-[measured:MEASURED]->(gene)
RETURN run.name AS run, gene.name AS gene, measured.log2_fold_change AS log2_fold_change,
  measured.q AS q, measured.network_q AS network_q, measured.driver AS driver,
  run.comparison AS comparison, measured.direction AS direction, measured.changed AS changed,
  measured.region AS region
ORDER BY run, gene
