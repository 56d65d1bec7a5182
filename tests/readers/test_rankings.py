import numpy as np
import pandas as pd
import pytest

from eigenpath.errors import InputError
from eigenpath.readers import read_ranking


@pytest.mark.parametrize(
    ("content", "statistic", "scores"),
    [
        ("x\t2.5\ny\t-1\n", "score", [2.5, -1]),
        ("# made today\nx\tNA\ny\t-1\nz\t3\n", "score", [np.nan, -1, 3]),
        ("gene;T1 v T0\nx;2,5\ny;-1\n", "T1 v T0", [2.5, -1]),
        ("logFC,t,P.Value\nx,1,4,0.01\ny,-1,-1,0.5\n", "t", [4, -1]),
        (",log2FoldChange,stat,padj\nx,1,4,NA\ny,NA,NA,NA\nz,-1,-1,1\n", "stat", [4, np.nan, -1]),
        ("logFC,t,P.Value,gene\n1.5,4,0.01,x\n-1,-1,0.5,y\n", "t", [4, -1]),
        (
            ",logFC,logCPM,F,PValue,FDR\nx,-1,5,9,0.01,0.1\ny,1,5,1,1,1\n",
            "signed -log10 p",
            [-2, 0],
        ),
        (",log2FoldChange,stat,pvalue\nx,-1,9,0.01\ny,1,0,1\n", "signed -log10 p", [-2, 0]),
        ("id,Fold Change,FDR\nx,0.5,0.01\ny,4,1\n", "signed -log10 q", [-2, 0]),
        ("id,symbol,FC\nx,A,-2\ny,B,4\n", "log2 of FC", [-1, 2]),
    ],
)
def test_what_a_table_is_ranked_by(file, content, statistic, scores):
    ranking = read_ranking(file(content))
    assert ranking.statistic == statistic
    assert ranking.values.index[0] == "x"
    assert ranking.values.columns.tolist() == ["score", "log2_fold_change", "p", "q"]
    np.testing.assert_allclose(ranking.values["score"], scores)


def test_p_of_zero_ranks_first_and_is_named(file):
    ranking = read_ranking(file("id,logFC,p\nx,-1,0\ny,1,1e-300\nz,1,1\n"))
    np.testing.assert_allclose(ranking.values["score"], [-301, 300, 0])
    assert ranking.notes[0].endswith("is 0: x.")


@pytest.mark.parametrize(
    "source", [pd.Series({"x": 1.0, "y": -2}), pd.DataFrame([["x", 1], ["y", -2]])]
)
def test_from_memory(source):
    assert read_ranking(source).values["score"].to_dict() == {"x": 1, "y": -2}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("x\t1\ny\t1\n", "same in every row"),
        ("x\t1\ny\t-Inf\n", "infinite for y"),
        ("x\tabout 1.5\ny\t2\nz\t3\n", "'about 1.5' in row x"),
        ("id,t,padj\nx,4,0.01\ny,-3,0.049\n", "only significant"),
        ("id,logFC,p\nx,4,3.2\ny,-3,0.5\n", "outside 0 to 1 for x"),
        ("id,p\nx,0.01\ny,0.5\n", "nothing to rank by"),
        ("id,s1,s2\nx,1,2\ny,3,4\n", "leave out --ranked"),
        ("id,t,t\nx,1,2\ny,3,4\n", "one comparison"),
        ("logFC,t,p\n1.5,2,0.1\n-1,-3,0.9\n", "no column of names"),
    ],
)
def test_refusals(file, content, message):
    with pytest.raises(InputError, match=message):
        read_ranking(file(content))
