// Each row is [group's key, positions in $members]. A member is looked up once, not once an edge.
CALL () {
  UNWIND range(0, size($members) - 1) AS position
  MATCH (member:Eigenpath {key: $members[position]})
  WITH member ORDER BY position
  RETURN collect(member) AS members
}
UNWIND $rows AS row
MATCH (group:Eigenpath {key: row[0]})
UNWIND row[1] AS position
WITH group, members[position] AS member
CREATE (member)-[:$($type)]->(group)
