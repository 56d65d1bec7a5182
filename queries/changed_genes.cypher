// Which genes changed, once their neighbours' evidence counts too?
// $run: a gene run's name
// $q: the false discovery rate (default: 0.1)
MATCH (:Run:Eigenpath {name: $run})-[measured:MEASURED]->(gene:Gene)
WHERE measured.network_q <= toFloat($q)
RETURN gene.id AS id, gene.name AS gene, measured.log2_fold_change AS log2_fold_change,
  measured.network_q AS network_q, measured.q AS q,
  measured.q > toFloat($q) AS only_with_network, measured.driver AS driver
ORDER BY network_q, id
