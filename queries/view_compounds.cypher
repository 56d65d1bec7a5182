// Which compounds join the pathways of a run's drivers or changed metabolites? (The second view.)
// $run: a run's name
MATCH (run:Run:Eigenpath {name: $run})
// A sugar that changed is in the pathways of all its anomers, except as published.
WITH run, NOT run.parameters CONTAINS '"published":true' AS merged
WITH run, merged, COLLECT {
  MATCH (run)-[measured:MEASURED]->(hit)<-[:SAME_AS*0..1]-(form)-[:IN_PATHWAY]->(pathway)
  WHERE coalesce(measured.hit, measured.driver) AND pathway.shown AND (form = hit OR merged)
  RETURN DISTINCT pathway ORDER BY pathway.name
} AS pathways
WITH run, merged, pathways, COLLECT {
  UNWIND pathways AS pathway
  MATCH (pathway)<-[:IN_PATHWAY]-(form:Compound)-[:SAME_AS*0..1]->(compound)
  WHERE form = compound OR (merged AND (compound)<-[:MEASURED {hit: true}]-(run))
  WITH compound, collect(DISTINCT pathway) AS joined WHERE size(joined) > 1
  RETURN {compound: compound, pathways: joined} ORDER BY size(joined) DESC, compound.id
} AS joins
// Nothing is sorted from here on, as Neo4j would charge every row for these long lists.
WITH pathways, joins, COLLECT {
  MATCH (run)-[measured:MEASURED]->(hit) WHERE coalesce(measured.hit, measured.driver)
  WITH hit, [place = (hit)<-[:SAME_AS*0..1]-(form)-[:IN_PATHWAY]->({shown: true})
    WHERE form = hit OR merged | place] AS places
  RETURN {
    name: hit.name, pathways: [place IN places | last(nodes(place))],
    path: [hit, places, [call = (hit)<-[:DRIVER_UP|DRIVER_DOWN|CHANGED_UP|CHANGED_DOWN]-(run) | call]]
  }
} AS hits
// A pathway that shares no compound has a row of its own, and so have the hits of no pathway.
WITH hits, joins
  + [each IN pathways WHERE none(join IN joins WHERE each IN join.pathways) | {pathways: [each]}]
  + [hit IN hits WHERE hit.pathways = [] | {pathways: []}][..1] AS rows
UNWIND range(0, size(rows) - 1) AS index
WITH hits, rows[index] AS row,
  CASE index WHEN 0 THEN [hit IN hits | hit.path] ELSE [] END AS first_view
RETURN row.compound.id AS id, row.compound.name AS compound,
  [each IN row.pathways | each.name] AS pathways,
  [hit IN hits WHERE hit.pathways = row.pathways
    OR any(each IN hit.pathways WHERE each IN row.pathways) | hit.name] AS hits,
  first_view + COLLECT {
    WITH row.compound AS compound
    MATCH link = (compound)-[:IN_PATHWAY]->(pathway) WHERE pathway IN row.pathways
    RETURN link
  } AS path
