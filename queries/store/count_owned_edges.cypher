// How many edges end at the nodes that a network, collection or run owns.
MATCH (owner:Eigenpath {key: $key})
OPTIONAL MATCH (owned:Eigenpath) WHERE owned.key STARTS WITH owner.prefix
RETURN owner.prefix AS prefix, sum(COUNT { (owned)<--() }) AS edges
