// Which metabolites changed in a run, and in which pathways are they?
// $metabolite_run: a metabolite run's name
MATCH (:Run:Eigenpath {name: $metabolite_run})-[changed:CHANGED_UP|CHANGED_DOWN]->(compound)
RETURN compound.id AS id, compound.name AS compound, changed.direction AS direction,
  changed.log2_fold_change AS log2_fold_change, changed.r AS r,
  // A joint run keeps the q that decided the call, as `q`.
  CASE changed.kind WHEN 'metabolite' THEN changed.q ELSE changed.phenotype_q END AS phenotype_q,
  COLLECT {
    MATCH (compound)<-[:SAME_AS*0..1]-()-[:IN_PATHWAY]->(pathway:Pathway {shown: true})
    RETURN DISTINCT pathway.name AS name ORDER BY name
  } AS pathways,
  changed.region AS region
ORDER BY phenotype_q, abs(r) DESC, id
