// The runs on a network, or on a collection of sets.
MATCH (:Eigenpath {key: $key})<-[:ON|TESTED]-(run:Run:Eigenpath)
RETURN run.name AS name ORDER BY name
