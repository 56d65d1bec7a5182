// In which experiments does a compound move, or the genes of a region around it?
// $network: a network's name
// $compound: a compound's id, name or synonym
WITH toLower(toString($compound)) AS given
MATCH (named:Compound:Eigenpath {network: $network})
WITH given, named, [name IN named.synonyms + named.id | toLower(name)] AS names
WHERE given IN names OR 'l-' + given IN names OR 'd-' + given IN names
MATCH (named)-[:SAME_AS*0..1]-(compound)
WITH DISTINCT compound
CALL (compound) {
  MATCH (run:Run:Eigenpath {kind: 'metabolites'})-[found:CHANGED_UP|CHANGED_DOWN]->(compound)
  RETURN run, 'its own level' AS evidence, found, found.phenotype_q AS q,
    head([(run)-[:FOUND]->(region:Region {id: found.region}) | region.name]) AS region
  UNION ALL
  MATCH (compound)-[:IN_REGION]->(found:Region)<-[:FOUND]-(run:Run:Eigenpath {kind: 'genes'})
  RETURN run, 'the genes around it' AS evidence, found, found.q AS q, found.name AS region
}
RETURN run.name AS run, compound.name AS compound, evidence, found.direction AS direction,
  found.log2_fold_change AS log2_fold_change, q, region, run.comparison AS comparison
ORDER BY evidence, coalesce(abs(log2_fold_change), Infinity) DESC, run
