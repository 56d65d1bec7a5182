// Which of the network's genes are called changed?
// $run: a gene run's name
// $q: a false discovery rate to use in place of the run's own (default: null)
MATCH (run:Run:Eigenpath {name: $run})-[measured:MEASURED]->(gene:Gene)
WITH gene, measured, coalesce(toFloat($q), run.fdr, 0.1) AS level,
  coalesce(measured.network_q, measured.q) AS deciding_q
// Runs of eigenpath 0.1.0 have no `changed`.
WHERE coalesce(CASE WHEN $q IS NULL THEN measured.changed END, deciding_q <= level)
RETURN gene.id AS id, gene.name AS gene, measured.log2_fold_change AS log2_fold_change,
  measured.network_q AS network_q, measured.q AS q, measured.q > level AS only_with_network,
  measured.driver AS driver, measured.direction AS direction, measured.region AS region
ORDER BY deciding_q, id
