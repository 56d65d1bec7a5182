// Which regions of metabolism responded in a run?
// $run: a run's name
MATCH (:Run:Eigenpath {name: $run})-[:FOUND]->(region:Region)
WITH region ORDER BY region.rank
RETURN region.id AS id, region.name AS region, region.direction AS direction,
  region.sets AS sets, region.drivers AS drivers, region.score AS score, region.q AS q,
  region.log2_fold_change AS log2_fold_change, region.up AS up, region.down AS down,
  region.reactions AS reactions, region.compounds AS compounds
