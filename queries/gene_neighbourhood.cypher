// What does a gene act on, and which other enzymes touch the same compounds?
// $network: a network's name
// $gene: a gene's id, symbol or synonym
WITH toLower(toString($gene)) AS given
MATCH (gene:Gene:Eigenpath {network: $network})
WHERE any(name IN gene.synonyms + gene.id WHERE toLower(name) = given)
// A gene's own symbol beats another's synonym.
WITH given IN [toLower(gene.id), toLower(gene.name)] AS exact, collect(gene) AS genes
ORDER BY exact DESC LIMIT 1
UNWIND genes AS gene
MATCH path = (gene)-[:CATALYZES {shown: true}]->
  (reaction)-[side:SUBSTRATE_OF|PRODUCES {shown: true}]-(compound:Compound)
RETURN gene.name AS gene, reaction.name AS reaction, compound.name AS compound,
  CASE type(side) WHEN 'PRODUCES' THEN 'product' ELSE 'substrate' END AS role,
  COLLECT {
    MATCH (compound)-[:SAME_AS*0..2]-()-[:SUBSTRATE_OF|PRODUCES {shown: true}]-(next)
    MATCH (other:Gene)-[:CATALYZES {shown: true}]->(next)
    WHERE other <> gene
    RETURN DISTINCT other.name AS name ORDER BY name
  } AS neighbours, path
ORDER BY gene, reaction, role DESC, compound
