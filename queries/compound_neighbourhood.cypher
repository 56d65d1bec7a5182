// Which reactions make or use a compound, and which genes catalyse them?
// $network: a network's name
// $compound: a compound's id, name or synonym
MATCH (compound:Compound:Eigenpath {network: $network})
WHERE any(name IN compound.synonyms + [compound.id] WHERE toLower(name) = toLower($compound))
MATCH link = (compound)-[side:SUBSTRATE_OF|PRODUCES {shown: true}]-(reaction:Reaction)
OPTIONAL MATCH enzyme = (gene:Gene)-[:CATALYZES {shown: true}]->(reaction)
WITH compound, side, reaction, link, gene, enzyme ORDER BY gene.name
WITH compound, side, reaction, link, collect(gene.name) AS genes, collect(enzyme) AS enzymes
RETURN compound.name AS compound, reaction.id AS id, reaction.name AS reaction,
  CASE type(side) WHEN 'PRODUCES' THEN 'product' ELSE 'substrate' END AS role,
  reaction.reversible AS reversible, genes, [link] + enzymes AS path
ORDER BY role, id
