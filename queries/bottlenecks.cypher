// Which reactions may be blocked, as metabolites rose before them and fell after them?
// $metabolite_run: a metabolite run's name
// $limit: the most rows to show (default: 25)
MATCH (run:Run:Eigenpath {name: $metabolite_run})-[block:BOTTLENECK]->(reaction:Reaction)
WITH run, block, reaction ORDER BY block.rank LIMIT toInteger($limit)
RETURN reaction.id AS id, reaction.name AS reaction, block.score AS score,
  block.gene_names AS genes, block.rose AS rose, block.fell AS fell,
  COLLECT {
    MATCH link = (reaction)-[:CATALYZES|SUBSTRATE_OF|PRODUCES {shown: true}]-
      ()-[:SAME_AS*0..1]->(node)
    OPTIONAL MATCH call = (node)<-[:CHANGED_UP|CHANGED_DOWN]-(run)
    RETURN [link, call]
  } AS path
