// The one constraint is on eigenpath's own label, so it cannot bind anybody else's nodes.
CREATE CONSTRAINT eigenpath_key IF NOT EXISTS FOR (node:Eigenpath) REQUIRE node.key IS UNIQUE;
CREATE INDEX eigenpath_run IF NOT EXISTS FOR (run:Run) ON (run.name);
CREATE INDEX eigenpath_gene IF NOT EXISTS FOR (gene:Gene) ON (gene.id);
CREATE INDEX eigenpath_compound IF NOT EXISTS FOR (compound:Compound) ON (compound.id)
