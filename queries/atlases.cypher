// Which atlases are stored?
MATCH (atlas:Atlas:Eigenpath)
RETURN atlas.name AS atlas, COUNT { (atlas)<-[:IN_ATLAS]-(:Run) } AS runs,
  COUNT { (atlas)<-[:IN_ATLAS]-(:Module) } AS modules, atlas.created AS created
ORDER BY atlas
