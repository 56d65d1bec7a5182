UNWIND $prefixes AS prefix
MATCH (page:Eigenpath) WHERE page.key STARTS WITH prefix AND page.name IN $names
DETACH DELETE page
