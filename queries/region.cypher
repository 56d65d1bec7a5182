// Which reactions make up a region, and which of their genes and compounds rose or fell?
// $run: a run's name
// $region: a region's id, or part of its name (default: "R1")
MATCH (run:Run:Eigenpath {name: $run})-[:FOUND]->(region:Region)
WITH run, region, toLower(toString($region)) AS given
WHERE toLower(region.id) = given OR toLower(region.name) CONTAINS given
WITH run, region ORDER BY toLower(region.id) = given DESC, region.rank LIMIT 1
WITH run, region, CASE WHEN region.reactions IS NOT NULL
  THEN COLLECT { MATCH (reaction:Reaction)-[:IN_REGION]->(region) RETURN reaction }
  // A region of 0.1.0, or of --published, has only members: take the reactions that join them.
  ELSE COLLECT {
    MATCH (region)<-[:IN_REGION]-(:Gene)-[:CATALYZES {shown: true}]->(reaction) RETURN reaction
    UNION
    MATCH (region)<-[:IN_REGION]-()-[:SUBSTRATE_OF {shown: true}]->
      (reaction)-[:PRODUCES {shown: true}]->()-[:IN_REGION]->(region)
    RETURN reaction
  }
END AS reactions
WITH run, region, COLLECT {
  UNWIND reactions AS reaction
  MATCH link = (reaction)-[:CATALYZES|SUBSTRATE_OF|PRODUCES {shown: true}]-
    ()-[:SAME_AS*0..1]->(node)
  WHERE node:Compound OR (node)-[:IN_REGION]->(region)
  WITH reaction, collect(DISTINCT node) AS nodes, collect(link) AS links
  RETURN {reaction: reaction, nodes: nodes, links: links}
} AS parts
// Members with no reaction, such as those of KEGG's respiratory chain, share the last row.
WITH run, region, parts, COLLECT {
  MATCH (member)-[:IN_REGION]->(region)
  WHERE NOT member:Reaction AND none(part IN parts WHERE member IN part.nodes)
  RETURN member
} AS others
UNWIND parts + {nodes: others, links: others} AS part
WITH run, region, part, part.reaction AS reaction WHERE part.nodes <> []
WITH region, part, reaction, COLLECT {
  UNWIND part.nodes AS node
  MATCH (node)<-[call:DRIVER_UP|DRIVER_DOWN|CHANGED_UP|CHANGED_DOWN]-(run)
  RETURN call ORDER BY node.name
} AS calls
RETURN region.name AS region, reaction.id AS id, reaction.name AS reaction,
  COLLECT {
    MATCH (compound)-[:SUBSTRATE_OF {shown: true}]->(reaction)
    RETURN compound.name ORDER BY compound.name
  } AS substrates,
  COLLECT {
    MATCH (reaction)-[:PRODUCES {shown: true}]->(compound)
    RETURN compound.name ORDER BY compound.name
  } AS products,
  [call IN calls WHERE call.direction = 'up' | endNode(call).name] AS up,
  [call IN calls WHERE call.direction = 'down' | endNode(call).name] AS down,
  part.links + [call IN calls | [startNode(call), call]] AS path
ORDER BY id
