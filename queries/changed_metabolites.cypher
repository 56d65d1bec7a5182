// Which metabolites changed in a run, and on which metabolic maps are they?
// $metabolite_run: a metabolite run's name
MATCH (:Run:Eigenpath {name: $metabolite_run})-[changed:CHANGED_UP|CHANGED_DOWN]->(compound)
RETURN compound.id AS id, compound.name AS compound, changed.direction AS direction,
  changed.log2_fold_change AS log2_fold_change, changed.r AS r,
  changed.phenotype_q AS phenotype_q,
  COLLECT {
    MATCH (compound)-[:IN_PATHWAY]->(pathway:Pathway {shown: true})
    RETURN pathway.name ORDER BY pathway.name
  } AS pathways
ORDER BY abs(r) DESC, id
