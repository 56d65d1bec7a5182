import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenpath.errors import InputError
from eigenpath.readers import read_experiment, read_ranking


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


def results(seed=0, size=40):
    """A simulated limma table."""
    t = np.random.default_rng(seed).normal(size=size) * 2
    table = {"gene": [f"g{i}" for i in range(size)], "logFC": t / 3, "t": t, "p": np.exp(-t * t)}
    return pd.DataFrame(table)


@pytest.mark.parametrize("column", ["contrast", "cluster"])
@pytest.mark.parametrize("first", [True, False])
def test_stacked_comparisons_need_a_choice(column, first):
    levels = ["KO", "OE"] if column == "contrast" else [0, 1]
    table = pd.concat([results(i).assign(**{column: x}) for i, x in enumerate(levels)])
    table = table.iloc[:, [4, 0, 1, 2, 3]] if first else table
    table = table.reset_index(drop=True)
    with pytest.raises(InputError, match=f"--where {column}={levels[0]}"):
        read_ranking(table)
    chosen = read_ranking(table, where=[(column.upper(), str(levels[1]).lower())]).values
    assert chosen["score"].to_dict() == results(1).set_index("gene")["t"].to_dict()
    with pytest.raises(InputError, match="matches no row"):
        read_ranking(table, where=[(column, "absent")])


def test_every_pair_of_three_groups_is_chosen_by_two_columns():
    pairs = [("A", "B"), ("A", "C"), ("B", "C")]
    parts = [results(i).assign(one=a, two=b) for i, (a, b) in enumerate(pairs)]
    table = pd.concat(parts, ignore_index=True)
    with pytest.raises(InputError, match="--where two=B"):
        read_ranking(table, where=[("one", "A")])
    chosen = read_ranking(table, where=[("one", "A"), ("two", "C")])
    np.testing.assert_array_equal(chosen.values["score"], results(1)["t"])


@given(st.integers(2, 8), st.integers(0, 1000))
def test_a_genes_probes_are_no_comparisons(probes, seed):
    table = pd.concat([results(seed + i, 100) for i in range(probes)], ignore_index=True)
    table["direction"] = np.where(table["t"] > 0, "up", "down")
    table["AveExpr"] = np.random.default_rng(seed).uniform(2, 12, len(table)).round(1)
    table["probe"] = [f"{i}_at" for i in table.index]
    assert len(read_ranking(table).values) == len(table)


@pytest.mark.parametrize("pattern", ["{kind}.{name}", "{name}_{kind}", "{kind} ({name})"])
def test_comparisons_side_by_side_need_a_choice(pattern):
    parts = {"KO_vs_WT": results(0).set_index("gene"), "OE": results(1).set_index("gene")}
    table = pd.concat(parts, axis=1).rename(columns={"p": "adj.P.Val"})
    table.columns = [pattern.format(name=name, kind=kind) for name, kind in table.columns]
    with pytest.raises(InputError, match=r"'KO_vs_WT', 'OE'.*--where comparison=KO_vs_WT"):
        read_ranking(table)
    with pytest.raises(InputError, match="--ranked"):
        read_experiment(table)
    chosen = read_ranking(table, where=[("comparison", "oe")]).values
    np.testing.assert_array_equal(chosen[["log2_fold_change", "score", "q"]], parts["OE"])
    assert read_ranking(table.iloc[:, :3]).values["score"].iloc[0] == results(0)["t"][0]


@pytest.mark.parametrize(
    ("heading", "base"), [("ln(fold_change)", np.e), ("avg_logFC", np.e), ("log10 FC", 10)]
)
def test_fold_changes_are_given_in_log2(heading, base):
    table = results().assign(logFC=results()["logFC"] / np.log2(base))
    values = read_ranking(table.rename(columns={"logFC": heading})).values
    np.testing.assert_allclose(values["log2_fold_change"], results()["logFC"])


def test_an_effect_of_unknown_scale_gives_only_its_sign():
    values = read_ranking(results().drop(columns="t").rename(columns={"logFC": "estimate"})).values
    assert values["log2_fold_change"].isna().all()
    np.testing.assert_array_equal(values["score"] > 0, results()["t"] > 0)


@pytest.mark.parametrize("heading", ["t", "score"])
@pytest.mark.parametrize("spoil", [np.negative, np.abs])
def test_the_fold_change_gives_the_direction(heading, spoil):
    table = results()[["gene", "logFC"]].assign(**{heading: spoil(results()["t"])})
    np.testing.assert_array_equal(read_ranking(table).values["score"], results()["t"])


@pytest.mark.parametrize("change", [results(1)["logFC"], 2 ** results()["logFC"]])
def test_a_statistic_and_a_fold_change_that_do_not_belong_together(change):
    with pytest.raises(InputError, match="disagree in sign"):
        read_ranking(results().assign(logFC=change))


def test_scores_of_one_sign_have_no_direction():
    scores = results().set_index("gene")["t"]
    read_ranking(scores).require_both_signs()
    for spoilt in (scores.abs(), scores.rank(), -scores.abs()):
        with pytest.raises(InputError, match="cannot tell up from down"):
            read_ranking(spoilt).require_both_signs()


@pytest.mark.parametrize("infinity", ["-inf", "-1.79769e+308"])
def test_an_infinite_fold_change_keeps_only_its_sign(file, infinity):
    ranking = read_ranking(file(f"id,logFC,p\nx,{infinity},0.01\ny,1.5,0.5\nz,-nan,1\n"))
    np.testing.assert_array_equal(ranking.values.loc["x"], [-2, np.nan, 0.01, np.nan])
    assert ranking.notes == ("Infinite fold changes are left empty: x.",)


def test_samples_beside_the_results_are_no_comparisons():
    samples = dict.fromkeys(["T_1", "P_1", "T_2", "P_2"], np.linspace(0, 1, 40))
    assert read_ranking(results().assign(**samples)).statistic == "t"


def test_remarks_in_headings():
    table = results().rename(columns={"logFC": "logFC (KO/WT)", "p": "p-value (Welch)"})
    values = read_ranking(table.assign(**{"-log10(p)": 3.0})).values
    np.testing.assert_array_equal(values.iloc[:, :3], results()[["t", "logFC", "p"]])


def test_limmas_log_odds_are_no_effect():
    with pytest.raises(InputError, match="nothing to rank by"):
        read_ranking(results()[["gene", "p"]].assign(B=results()["t"] ** 2 - 3))
