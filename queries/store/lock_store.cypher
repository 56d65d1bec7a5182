// Writers queue here, so they never deadlock and each sees all that the last one wrote.
MERGE (store:Eigenpath {key: 'store'})
ON CREATE SET store:Store, store.name = 'eigenpath', store.format = $format
SET store.locked = true
REMOVE store.locked
RETURN store.format AS format
