// Which pathways of a run's drivers or changed metabolites share compounds? (The third view.)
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
  UNWIND joined AS first
  UNWIND [each IN joined WHERE first.id < each.id] AS second
  WITH first, second, count(*) AS shared
  RETURN {pathways: [first, second], shared: shared} ORDER BY shared DESC, first.name, second.name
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
WITH hits, first_view, row, row.pathways[0] AS first, row.pathways[1] AS second
RETURN first.name AS pathway, second.name AS linked_to, coalesce(row.shared, 0) AS compounds,
  [hit IN hits WHERE hit.pathways = row.pathways
    OR any(each IN hit.pathways WHERE each IN row.pathways) | hit.name] AS hits,
  first_view + COLLECT { MATCH link = (first)-[:SHARES_COMPOUNDS]-(second) RETURN link } AS path
