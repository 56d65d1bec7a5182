UNWIND $rows AS row
CREATE (node:Eigenpath:$($label))
SET node = row
