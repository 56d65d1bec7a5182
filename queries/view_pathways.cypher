// In which pathways are a run's drivers or changed metabolites? (The 2012 paper's first view.)
// $run: a run's name
MATCH (run:Run:Eigenpath {name: $run})-[measured:MEASURED]->(hit)
WHERE coalesce(measured.hit, measured.driver)
// A sugar is in the pathways of all its anomers, except as published.
MATCH place = (hit)<-[:SAME_AS*0..1]-(form)-[:IN_PATHWAY]->(pathway:Pathway {shown: true})
WHERE form = hit OR NOT run.parameters CONTAINS '"published":true'
OPTIONAL MATCH call = (hit)<-[:DRIVER_UP|DRIVER_DOWN|CHANGED_UP|CHANGED_DOWN]-(run)
WITH pathway, hit, measured, call, place ORDER BY length(place)
WITH pathway, hit, measured, call, collect(place)[0] AS place
RETURN pathway.name AS pathway, hit.name AS hit, measured.direction AS direction,
  measured.log2_fold_change AS log2_fold_change, [call, place] AS path
ORDER BY pathway, hit
