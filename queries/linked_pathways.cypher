// Which pathways share compounds with a given one?
// $network: a network's name
// $pathway: a pathway's id or title
MATCH (pathway:Pathway:Eigenpath {network: $network})
WHERE toLower($pathway) IN [toLower(pathway.id), toLower(pathway.name)]
MATCH link = (pathway)<-[:IN_PATHWAY]-(compound:Compound)-[:IN_PATHWAY]->(other {shown: true})
WITH other, compound, link ORDER BY compound.name
RETURN other.id AS id, other.name AS pathway, count(*) AS shared,
  collect(compound.name) AS compounds, collect(link) AS path
ORDER BY shared DESC, id
