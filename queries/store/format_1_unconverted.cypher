// The networks and runs that have no pages yet.
MATCH (owner:Eigenpath&(Network|Run))
WHERE NOT EXISTS {
  MATCH (page:Eigenpath) WHERE page.key STARTS WITH owner.prefix + 'document:'
}
RETURN properties(owner) AS owner, owner:Run AS is_run
