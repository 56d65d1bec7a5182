// Which regions of metabolism responded in a run?
// $run: a run's name
MATCH (:Run:Eigenpath {name: $run})-[:FOUND]->(region:Region)
WITH region ORDER BY region.rank
RETURN region.id AS id, region.name AS region, region.direction AS direction,
  region.sets AS sets, region.drivers AS drivers
