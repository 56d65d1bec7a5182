MATCH (store:Eigenpath {key: 'store'})
SET store.format = $format
