// The format of the store, if eigenpath has written to this database.
MATCH (store:Eigenpath {key: 'store'})
RETURN store.format AS format
