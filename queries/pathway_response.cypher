// How did each gene of one pathway move in a run?
// $run: a gene run's name
// $pathway: a pathway's id, title or part of its title
MATCH (run:Run:Eigenpath {name: $run})
MATCH (pathway:Pathway:Eigenpath {network: run.network})
WITH run, pathway, toLower(toString($pathway)) AS given
WHERE toLower(pathway.id) ENDS WITH given OR toLower(pathway.name) CONTAINS given
// A whole title beats part of one, and a metabolic pathway beats any other.
WITH run, given IN [toLower(pathway.id), toLower(pathway.name)] AS exact,
  pathway.shown AS shown, collect(pathway) AS pathways
ORDER BY exact DESC, shown DESC LIMIT 1
UNWIND pathways AS pathway
MATCH (gene:Gene)-[:IN_PATHWAY]->(pathway)
// A gene that was not measured keeps its row, with no values.
OPTIONAL MATCH (run)-[measured:MEASURED]->(gene)
RETURN gene.id AS id, gene.name AS gene, measured.log2_fold_change AS log2_fold_change,
  measured.q AS q, measured.network_q AS network_q, measured.driver AS driver,
  measured.direction AS direction, measured.changed AS changed, pathway.name AS pathway
ORDER BY pathway, coalesce(measured.p, 2), id
