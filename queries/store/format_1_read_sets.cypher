// The sets of each collection that was cut from a network.
MATCH (collection:SetCollection:Eigenpath)-[:OF]->(:Eigenpath {key: $network})
WHERE collection.method <> 'given'
RETURN collection.prefix AS prefix, COLLECT {
  MATCH (featureSet:Eigenpath)-[:IN_COLLECTION]->(collection)
  RETURN [featureSet.id, featureSet.members] ORDER BY featureSet.position
} AS sets
