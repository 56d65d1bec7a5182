"""Each region's activity in each sample."""

import numpy as np
import pandas as pd


def sample_scores(values: pd.DataFrame, features: pd.DataFrame) -> pd.DataFrame:
    """Regions by samples: the mean log2 value of a region's members, each less its own mean.

    `values` is features by samples, and `features` has their `region`. A score is high where the
    members are high, and a difference of 1 is twofold. The samples chose the regions, so these
    scores must not be used to test the same contrast again.

    >>> values = pd.DataFrame({"a": [1, 5, 9], "b": [3, 9, 0]})
    >>> sample_scores(values, pd.DataFrame({"region": ["R1", "R1", ""]})).loc["R1"].tolist()
    [-1.5, 1.5]
    """
    regions = features["region"][features["region"] != ""]
    members = values.loc[regions.index]
    scores = members.sub(members.mean(axis=1), axis=0).groupby(regions.to_numpy()).mean()
    numbers = [int(label.removeprefix("R")) for label in scores.index]
    return scores.iloc[np.argsort(numbers)].rename_axis("id")
