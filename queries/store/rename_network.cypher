MATCH (network:Eigenpath {key: $key})
CALL (network) {
  MATCH (owned:Eigenpath) WHERE owned.key STARTS WITH network.prefix AND owned.network IS NOT NULL
  SET owned.network = $name
}
CALL (network) {
  MATCH (run:Run:Eigenpath)-[:ON]->(network)
  SET run.network = $name
}
SET network.key = $new_key, network.name = $name
