// Which pathways share compounds with a given one?
// $network: a network's name
// $pathway: a pathway's id, title or part of its title
MATCH (pathway:Pathway:Eigenpath {network: $network})
WITH pathway, toLower(toString($pathway)) AS given
WHERE toLower(pathway.id) ENDS WITH given OR toLower(pathway.name) CONTAINS given
// A whole title beats part of one, and a metabolic pathway beats any other.
WITH given IN [toLower(pathway.id), toLower(pathway.name)] AS exact, pathway.shown AS shown,
  collect(pathway) AS pathways
ORDER BY exact DESC, shown DESC LIMIT 1
UNWIND pathways AS pathway
MATCH link = (pathway)<-[:IN_PATHWAY]-(compound:Compound)-[:IN_PATHWAY]->(other {shown: true})
WITH pathway.name AS linked_to, other, compound, link ORDER BY compound.name
RETURN other.id AS id, other.name AS pathway, count(*) AS shared,
  collect(compound.name) AS compounds, linked_to, collect(link) AS path
ORDER BY linked_to, shared DESC, id
