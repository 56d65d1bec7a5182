// One record, because a record costs the driver far more than a list entry does.
MATCH (reaction:Eigenpath) WHERE reaction.key STARTS WITH $prefix
RETURN collect([
  reaction.id,
  reaction.reversible,
  [(reaction)-[edge:CATALYZES|SUBSTRATE_OF|PRODUCES]-(other:Eigenpath) WHERE edge.maps IS NOT NULL
    | [type(edge), other.id, edge.maps]]
]) AS reactions
