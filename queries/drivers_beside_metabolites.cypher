// At which reactions does a driver meet a changed substrate or product?
// $run: a gene run's name
// $metabolite_run: a metabolite run's name, on the same network
MATCH (metabolites:Run:Eigenpath {name: $metabolite_run})
MATCH (:Run:Eigenpath {name: $run})-[driver:DRIVER_UP|DRIVER_DOWN]->(gene:Gene)
MATCH meeting = (gene)-[:CATALYZES {shown: true}]->
  (reaction)-[side:SUBSTRATE_OF|PRODUCES {shown: true}]-(form)-[:SAME_AS*0..1]->(compound:Compound)
WHERE form = compound OR NOT metabolites.parameters CONTAINS '"published":true'
MATCH (metabolites)-[changed:CHANGED_UP|CHANGED_DOWN]->(compound)
RETURN gene.id AS gene_id, gene.name AS gene, driver.direction AS gene_direction,
  driver.log2_fold_change AS gene_log2_fold_change,
  reaction.id AS reaction_id, reaction.name AS reaction,
  CASE type(side) WHEN 'PRODUCES' THEN 'product' ELSE 'substrate' END AS role,
  compound.id AS compound_id, compound.name AS compound, changed.direction AS compound_direction,
  changed.log2_fold_change AS compound_log2_fold_change, collect(meeting) AS path
ORDER BY gene, reaction_id, role DESC, compound
