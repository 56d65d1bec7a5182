// Opens a transaction on the database itself, which fails once a write to its disk has failed.
MATCH (node) RETURN count(node)
