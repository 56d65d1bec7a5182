// Which sets lead a run, and which of its drivers or changed metabolites does each hold?
// $run: a run's name
// $limit: the most rows to show (default: 25)
MATCH (run:Run:Eigenpath {name: $run})-[scored:SCORED {leading: true}]->(featureSet:FeatureSet)
WITH run, scored, featureSet
ORDER BY abs(scored.score) DESC, featureSet.id LIMIT toInteger($limit)
RETURN featureSet.id AS id, featureSet.name AS name, scored.direction AS direction,
  scored.score AS score, scored.q AS q, scored.region AS region,
  COLLECT {
    MATCH (run)-[:DRIVER_UP|DRIVER_DOWN|CHANGED_UP|CHANGED_DOWN]->(hit)
    WHERE hit.id IN featureSet.members
    RETURN hit.name ORDER BY hit.name
  } AS hits
