// What is the shortest metabolic route from one compound to another?
// $network: a network's name
// $source: the first compound's id, name or synonym
// $target: the last compound's id, name or synonym
// $hub: a compound in more reactions than this is no stop on the way (default: 20)
MATCH (source:Compound:Eigenpath {network: $network})
WHERE any(name IN source.synonyms + [source.id] WHERE toLower(name) = toLower($source))
WITH source
MATCH (target:Compound:Eigenpath {network: $network})
WHERE any(name IN target.synonyms + [target.id] WHERE toLower(name) = toLower($target))
WITH source, target WHERE source <> target
// A step crosses a reaction from one side to the other, and backwards only if it is reversible.
MATCH path = ANY SHORTEST (source) (
  (from:Compound)-[into:SUBSTRATE_OF|PRODUCES]-(reaction:Reaction)
    -[out:SUBSTRATE_OF|PRODUCES]-(to:Compound)
  WHERE into.shown AND out.shown AND type(into) <> type(out)
    AND (type(into) = 'SUBSTRATE_OF' OR reaction.reversible)
    AND any(map IN into.maps WHERE map IN out.maps)
    AND (from = source OR from.reactions <= toInteger($hub))
)+ (target)
WITH path, from, reaction, to ORDER BY length(path), source.id, target.id LIMIT 1
UNWIND range(0, size(reaction) - 1) AS index
WITH path, index, from[index] AS from, reaction[index] AS reaction, to[index] AS to
RETURN index + 1 AS step, from.name AS from, to.name AS to, reaction.id AS id,
  reaction.name AS reaction,
  COLLECT { MATCH (gene)-[:CATALYZES]->(reaction) RETURN gene.name ORDER BY gene.name } AS genes,
  path
ORDER BY step
