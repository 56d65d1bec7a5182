// Which pathways of a run's drivers or changed metabolites share compounds? (The third view.)
// $run: a run's name
MATCH (run:Run:Eigenpath {name: $run})-[measured:MEASURED]->(hit)
WHERE coalesce(measured.hit, measured.driver)
OPTIONAL MATCH place = (hit)<-[:SAME_AS*0..1]-(form)-[:IN_PATHWAY]->(pathway:Pathway {shown: true})
WHERE form = hit OR NOT run.parameters CONTAINS '"published":true'
OPTIONAL MATCH call = (hit)<-[:DRIVER_UP|DRIVER_DOWN|CHANGED_UP|CHANGED_DOWN]-(run)
WITH hit, pathway, call, place ORDER BY pathway.name, hit.name
WITH collect(DISTINCT pathway) AS pathways, collect({hit: hit, pathway: pathway}) AS places,
  collect([hit, call, place]) AS first_view
WITH pathways, places, first_view, COLLECT {
  UNWIND pathways AS pathway
  UNWIND COLLECT { MATCH (compound:Compound)-[:IN_PATHWAY]->(pathway) RETURN compound }
    + [each IN places WHERE each.pathway = pathway AND each.hit:Compound | each.hit] AS compound
  WITH compound, collect(DISTINCT pathway) AS joined WHERE size(joined) > 1
  UNWIND joined AS first
  UNWIND [each IN joined WHERE first.id < each.id] AS second
  WITH first, second, count(*) AS shared
  RETURN {pathways: [first, second], shared: shared} ORDER BY shared DESC, first.name, second.name
} AS joins
// A pathway that shares no compound has a row of its own, and so have the hits of no pathway.
WITH places, first_view, joins
  + [each IN pathways WHERE none(join IN joins WHERE each IN join.pathways) | {pathways: [each]}]
  + [each IN places WHERE each.pathway IS NULL | {pathways: []}][..1] AS rows
UNWIND range(0, size(rows) - 1) AS index
WITH places, rows[index] AS row, CASE index WHEN 0 THEN first_view ELSE [] END AS first_view
WITH places, first_view, row, row.pathways[0] AS first, row.pathways[1] AS second
RETURN first.name AS pathway, second.name AS linked_to, coalesce(row.shared, 0) AS compounds,
  COLLECT {
    UNWIND places AS each
    WITH each WHERE each.pathway IN row.pathways OR (each.pathway IS NULL AND row.pathways = [])
    RETURN DISTINCT each.hit.name AS name ORDER BY name
  } AS hits,
  first_view + COLLECT { MATCH link = (first)-[:SHARES_COMPOUNDS]-(second) RETURN link } AS path
