// In which pathways are a run's drivers or changed metabolites? (The 2012 paper's first view.)
// $run: a run's name
MATCH path = (:Run:Eigenpath {name: $run})-[call:DRIVER_UP|DRIVER_DOWN|CHANGED_UP|CHANGED_DOWN]->
  (hit)-[:IN_PATHWAY]->(pathway:Pathway {shown: true})
RETURN pathway.name AS pathway, hit.name AS hit, call.direction AS direction,
  call.log2_fold_change AS log2_fold_change, path
ORDER BY pathway, hit
