// Which stored runs are most like this one, and which are most opposite to it?
// $run: a run's name
// $limit: the most runs to give at each end (default: 25)
// Pearson's r of the effects, over the genes or compounds of its network that both runs measured.
MATCH (run:Run:Eigenpath {name: $run})-[own:MEASURED]->(feature)
WITH run, feature, coalesce(own.log2_fold_change, own.t, own.r) AS x
WHERE abs(x) < Infinity
MATCH (feature)<-[measured:MEASURED]-(other)
WITH run, other, x, coalesce(measured.log2_fold_change, measured.t, measured.r) AS y
WHERE abs(y) < Infinity
WITH run, other, count(*) AS shared, avg(x * y) - avg(x) * avg(y) AS covariance,
  stDevP(x) * stDevP(y) AS spread
WHERE other <> run AND other.kind = run.kind AND shared > 2 AND spread > 0
WITH other, shared, covariance / spread AS correlation
ORDER BY abs(correlation) DESC, other.name
WITH CASE WHEN correlation < 0 THEN 'opposite' ELSE 'alike' END AS relation,
  collect({other: other, shared: shared, correlation: correlation}) AS found
UNWIND found[..toInteger($limit)] AS each
RETURN each.other.name AS run, relation, each.correlation AS correlation, each.shared AS shared,
  each.other.comparison AS comparison
ORDER BY relation, abs(correlation) DESC, run
