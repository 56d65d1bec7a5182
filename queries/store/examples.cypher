// Stored names for the guide's examples: the latest runs that found something, and their best.
WITH COLLECT {
  MATCH (run:Run:Eigenpath)
  RETURN run ORDER BY run.network IS NULL, NOT EXISTS { (run)-[:FOUND]->() },
    run.network = 'demo', run.created DESC
} AS runs
WITH runs, [run IN runs WHERE run.kind = 'genes'] AS gene_runs
WITH runs, gene_runs, coalesce(
  [run IN gene_runs WHERE NOT run.sets STARTS WITH 'pathway' AND run.network = runs[0].network][0],
  [run IN gene_runs WHERE run.network = runs[0].network][0], runs[0]
) AS run
OPTIONAL MATCH (network:Network:Eigenpath)
WITH runs, gene_runs, run, network ORDER BY network.name = run.network DESC, network.name LIMIT 1
CALL (run, network) {
  OPTIONAL MATCH (gene:Gene:Eigenpath {network: network.name})-[:CATALYZES {shown: true}]->
    (reaction)-[:IN_PATHWAY]->(pathway {shown: true}),
    (compound)-[:SUBSTRATE_OF {shown: true}]->(reaction)
  OPTIONAL MATCH (gene)<-[driver:DRIVER_UP|DRIVER_DOWN]-(run)
  RETURN gene, pathway, compound ORDER BY coalesce(abs(driver.t), -1) DESC, gene.name LIMIT 1
}
CALL (network) {
  OPTIONAL MATCH (source:Compound:Eigenpath {network: network.name})-[:BECOMES]->(next)
  WITH source, next, toLower(source.name) IN ['glucose', 'd-glucose'] AS is_glucose
  ORDER BY is_glucose DESC, source.reactions DESC, next.id LIMIT 1
  OPTIONAL MATCH (pyruvate:Compound:Eigenpath {network: network.name})
  WHERE is_glucose AND toLower(pyruvate.name) = 'pyruvate'
  RETURN source, coalesce(pyruvate, next) AS target LIMIT 1
}
WITH *, [each IN runs WHERE each.kind = 'metabolites'] AS metabolite_runs
RETURN network.name AS network, run.name AS run, gene.name AS gene, pathway.name AS pathway,
  compound.name AS compound, source.name AS source, target.name AS target,
  ([each IN metabolite_runs WHERE each.network = run.network] + metabolite_runs)[0].name
    AS metabolite_run,
  ([each IN gene_runs WHERE each.network = run.network AND each.sets STARTS WITH 'pathway']
    + gene_runs)[0].name AS pathway_run
