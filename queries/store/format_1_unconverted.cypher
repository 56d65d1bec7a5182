// The networks, runs and collections that have no pages yet. A user's own sets need none.
MATCH (owner:Eigenpath&(Network|Run|SetCollection))
WHERE NOT (owner:SetCollection AND owner.method = 'given') AND NOT EXISTS {
  MATCH (page:Eigenpath) WHERE page.key STARTS WITH owner.prefix + 'document:'
}
RETURN properties(owner) AS owner,
  CASE WHEN owner:Network THEN 'Network' WHEN owner:Run THEN 'Run' ELSE 'SetCollection' END AS label
