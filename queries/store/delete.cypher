// A node and all that it owns, whose keys start with its prefix.
MATCH (owner:Eigenpath {key: $key})
CALL (owner) {
  MATCH (owned:Eigenpath) WHERE owned.key STARTS WITH owner.prefix
  DETACH DELETE owned
}
DETACH DELETE owner
