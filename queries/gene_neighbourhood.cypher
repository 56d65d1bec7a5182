// What does a gene act on, and which other enzymes touch the same compounds?
// $network: a network's name
// $gene: a gene's id or symbol
MATCH (gene:Gene:Eigenpath {network: $network})
WHERE toLower(toString($gene)) IN [toLower(gene.id), toLower(gene.name)]
MATCH path = (gene)-[:CATALYZES {shown: true}]->
  (reaction)-[side:SUBSTRATE_OF|PRODUCES {shown: true}]-(compound:Compound)
RETURN gene.name AS gene, reaction.name AS reaction, compound.name AS compound,
  CASE type(side) WHEN 'PRODUCES' THEN 'product' ELSE 'substrate' END AS role,
  COLLECT {
    MATCH (compound)-[:SUBSTRATE_OF|PRODUCES {shown: true}]-()<-[:CATALYZES {shown: true}]-(other)
    WHERE other <> gene
    RETURN DISTINCT other.name AS name ORDER BY name
  } AS neighbours, path
ORDER BY reaction, role DESC, compound
