// Every collection that was cut from a network was cut by the first version of its rule.
MATCH (collection:SetCollection:Eigenpath) WHERE collection.method <> 'given'
SET collection.rule_version = 1
