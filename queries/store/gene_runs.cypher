// The gene runs on a network or, if that is null, all of them.
MATCH (run:Run:Eigenpath {kind: 'genes'})
WHERE $network IS NULL OR run.network = $network
RETURN run.name AS name, run.network AS network ORDER BY name
