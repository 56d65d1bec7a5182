// Which runs are stored, and what did each compare?
MATCH (run:Run:Eigenpath)
RETURN run.name AS run, run.kind AS kind, run.network AS network, run.sets AS sets,
  run.hits AS hits, run.created AS created, run.comparison AS comparison
ORDER BY created, run
