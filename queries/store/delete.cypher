// A node and all that it owns, whose keys start with its prefix. Drafts are removed later.
MATCH (owner:Eigenpath {key: $key})
CALL (owner) {
  MATCH (owned:Eigenpath) WHERE owned.key STARTS WITH owner.prefix AND NOT owned:Draft
  DETACH DELETE owned
}
DETACH DELETE owner
