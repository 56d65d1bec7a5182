// Which reactions make or use a compound, and which genes catalyse them?
// $network: a network's name
// $compound: a compound's id, name or synonym
WITH toLower(toString($compound)) AS given
MATCH (named:Compound:Eigenpath {network: $network})
WITH given, named, [name IN named.synonyms + named.id | toLower(name)] AS names
WHERE given IN names OR 'l-' + given IN names OR 'd-' + given IN names
// A sugar's anomers count as that sugar.
MATCH (named)<-[:SAME_AS*0..1]-(compound)
WITH DISTINCT compound
MATCH link = (compound)-[side:SUBSTRATE_OF|PRODUCES]-(reaction:Reaction)
WHERE side.shown OR side.currency
OPTIONAL MATCH enzyme = (gene:Gene)-[:CATALYZES {shown: true}]->(reaction)
WITH compound, side, reaction, link, gene, enzyme ORDER BY gene.name
WITH compound, side, reaction, link, collect(gene.name) AS genes, collect(enzyme) AS enzymes
RETURN compound.name AS compound, reaction.id AS id, reaction.name AS reaction,
  CASE type(side) WHEN 'PRODUCES' THEN 'product' ELSE 'substrate' END AS role,
  reaction.reversible AS reversible, genes, NOT side.shown AS currency, [link] + enzymes AS path
ORDER BY currency, role, id
