// Which networks are loaded?
MATCH (network:Network:Eigenpath)
RETURN network.name AS network, network.organism AS organism, network.pathways AS pathways,
  network.genes AS genes, network.reactions AS reactions, network.compounds AS compounds,
  left(network.fingerprint, 12) AS fingerprint, network.source AS source,
  network.species AS species
ORDER BY network
