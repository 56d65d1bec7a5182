// A second transaction that claims this key waits for the first, which always rolls back.
MERGE (:Eigenpath {key: $key})
