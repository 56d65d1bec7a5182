// The pages of documents. One record, because a record costs the driver more than a list entry.
UNWIND $prefixes AS prefix
MATCH (page:Eigenpath) WHERE page.key STARTS WITH prefix AND ($names IS NULL OR page.name IN $names)
WITH DISTINCT page
RETURN collect([page.name, page.page, page.json]) AS pages
