// How did each gene of one pathway move in a run?
// $run: a gene run's name
// $pathway: a pathway's id or title
MATCH (run:Run:Eigenpath {name: $run})
MATCH (pathway:Pathway:Eigenpath {network: run.network})
WHERE toLower($pathway) IN [toLower(pathway.id), toLower(pathway.name)]
MATCH (gene:Gene)-[:IN_PATHWAY]->(pathway)
// A gene that was not measured keeps its row, with no values.
OPTIONAL MATCH (run)-[measured:MEASURED]->(gene)
RETURN gene.id AS id, gene.name AS gene, measured.log2_fold_change AS log2_fold_change,
  measured.q AS q, measured.network_q AS network_q, measured.driver AS driver
ORDER BY coalesce(measured.p, 2), id
