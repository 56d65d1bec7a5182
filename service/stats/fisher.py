"""Fisher's exact test, for many tables that share their totals."""

import numpy as np
from scipy import special

from eigenpath.stats.arrays import Floats, Integers


def fisher_p(
    hits: Integers, sizes: Integers, all_hits: int, total: int, *, two_sided: bool = False
) -> Floats:
    """The p-value of finding `hits` in a draw of `sizes` from `total` items with `all_hits`.

    One-sided, it is the chance of that many or more.
    """
    log_factorial = special.gammaln(np.arange(total + 1) + 1.0)
    p = np.ones(len(hits))
    for size in np.unique(sizes).tolist():
        tables = sizes == size
        possible = np.arange(max(0, size + all_hits - total), min(size, all_hits) + 1)
        cells = [possible, size - possible, all_hits - possible, total - size - all_hits + possible]
        log_chance = -log_factorial[cells].sum(axis=0)
        chance = np.exp(log_chance - log_chance.max())
        observed = hits[tables] - possible[0]
        if two_sided:
            ascending = np.sort(chance)
            rarer = np.searchsorted(ascending, chance[observed] * (1 + 1e-7), side="right")
            p[tables] = ascending.cumsum()[rarer - 1] / chance.sum()
        else:
            p[tables] = chance[::-1].cumsum()[::-1][observed] / chance.sum()
    return p.clip(np.finfo(float).tiny, 1)
