MATCH (collection:Eigenpath {key: $key})
RETURN COLLECT {
  MATCH (featureSet:Eigenpath)-[:IN_COLLECTION]->(collection)
  RETURN [featureSet.id, featureSet.members] ORDER BY featureSet.position
} AS sets
