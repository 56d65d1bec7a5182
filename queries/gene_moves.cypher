// In which experiments does a gene move, and where most?
// $network: a network's name
// $gene: a gene's id, symbol or synonym
WITH toLower(toString($gene)) AS given
MATCH (gene:Gene:Eigenpath {network: $network})
WHERE any(name IN gene.synonyms + gene.id WHERE toLower(name) = given)
// A gene's own symbol beats another's synonym.
WITH given IN [toLower(gene.id), toLower(gene.name)] AS exact, collect(gene) AS genes
ORDER BY exact DESC LIMIT 1
UNWIND genes AS gene
MATCH (run:Run:Eigenpath {kind: 'genes'})-[measured:MEASURED]->(gene)
// Runs of the first format have no `changed`, and a bare ranking has only drivers.
WHERE measured.driver OR coalesce(measured.changed, measured.q <= 0.1)
RETURN run.name AS run, gene.name AS gene, measured.direction AS direction,
  measured.log2_fold_change AS log2_fold_change, measured.q AS q, measured.network_q AS network_q,
  head([(run)-[:FOUND]->(region:Region {id: measured.region}) | region.name]) AS region,
  run.comparison AS comparison
ORDER BY coalesce(abs(log2_fold_change), 0) DESC, run
