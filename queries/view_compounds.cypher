// Which compounds join the pathways of a run's drivers or changed metabolites? (The second view.)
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
  RETURN {compound: compound, pathways: joined} ORDER BY size(joined) DESC, compound.id
} AS joins
// A pathway that shares no compound has a row of its own, and so have the hits of no pathway.
WITH places, first_view, joins
  + [each IN pathways WHERE none(join IN joins WHERE each IN join.pathways) | {pathways: [each]}]
  + [each IN places WHERE each.pathway IS NULL | {pathways: []}][..1] AS rows
UNWIND range(0, size(rows) - 1) AS index
WITH places, rows[index] AS row, CASE index WHEN 0 THEN first_view ELSE [] END AS first_view
RETURN row.compound.id AS id, row.compound.name AS compound,
  [each IN row.pathways | each.name] AS pathways,
  COLLECT {
    UNWIND places AS each
    WITH each WHERE each.pathway IN row.pathways OR (each.pathway IS NULL AND row.pathways = [])
    RETURN DISTINCT each.hit.name AS name ORDER BY name
  } AS hits,
  first_view + COLLECT {
    WITH row.compound AS compound
    MATCH link = (compound)-[:IN_PATHWAY]->(pathway) WHERE pathway IN row.pathways
    RETURN link
  } AS path
