"""Has a set changed? A rotation test (Wu et al. 2010) of the mean normal scores of its genes."""

from dataclasses import dataclass

import numpy as np

from eigenpath.stats.arrays import Floats, Integers
from eigenpath.stats.linear_model import Fit
from eigenpath.stats.membership import Membership
from eigenpath.stats.resampling import in_blocks

_BLOCK = 128
_NULL_SIDE_MEAN = (2 * np.pi) ** -0.5  # the mean of max(z, 0) for a standard normal z


def rotation_p(fit: Fit, membership: Membership, rotations: int, seed: int) -> Floats:
    """Add-one p-values for each set.

    The statistic is the max-mean of z, plus whatever the weaker direction has beyond its null
    mean, so that a set whose genes move both ways is found too. With several groups it is the
    mean of |z|. Rotating the effects within the residual space keeps the genes' correlation.
    """
    model = fit.model
    samples, effects = model.effects.shape
    total = fit.explained + fit.residual
    directions = (fit.adjusted / np.sqrt(total)[:, None]).astype(np.float32)
    own_share = 1 / (fit.df + fit.prior_df)
    prior_share = (1 - fit.df * own_share) * fit.prior_variance / total
    own, prior, df = np.array([own_share, prior_share, fit.total_df], dtype=np.float32)[..., None]
    gaps = _Gaps.of(fit)

    def statistic(z: Floats) -> Floats:
        magnitude = membership.means(np.abs(z))
        if not fit.directed:
            return magnitude
        max_mean = np.abs(membership.means(z))
        max_mean += magnitude
        max_mean *= 0.5
        magnitude -= _NULL_SIDE_MEAN
        return np.asarray(np.maximum(max_mean, magnitude, out=max_mean))

    observed_z = np.copysign(_normal_magnitude(fit.t**2, fit.total_df), fit.t)
    observed = statistic(observed_z[:, None].astype(np.float32))

    def count_beyond(generator: np.random.Generator, count: int) -> Integers:
        draws = model.adjust(generator.standard_normal((count, effects, samples)))
        frames = np.linalg.qr(draws.transpose(0, 2, 1), mode="reduced")
        # QR fixes the sign of each vector's first entry; a uniform rotation must not.
        turned = frames.Q * np.sign(np.diagonal(frames.R, axis1=1, axis2=2))[:, None]
        phenotypes = turned.transpose(2, 1, 0).astype(np.float32, order="C")
        cosines = directions @ phenotypes
        cosines[:, gaps.rows] /= gaps.lengths(phenotypes)
        explained = np.square(cosines).sum(axis=0)
        variance = (1 - explained).clip(1e-7) * own + prior
        z = np.copysign(_normal_magnitude(explained / (effects * variance), df), cosines[0])
        return np.asarray((statistic(z) >= observed).sum(axis=1, dtype=np.int32))

    beyond = sum(in_blocks(count_beyond, rotations, _BLOCK, seed))
    return np.asarray((beyond + 1) / (rotations + 1))


@dataclass(frozen=True)
class _Gaps:
    """A gene with missing values meets each rotated phenotype on its own samples alone."""

    rows: Integers
    pattern_of_row: Integers
    present: Floats
    """Patterns by samples."""
    bases: Floats
    """Patterns by nuisance directions by samples."""

    @classmethod
    def of(cls, fit: Fit) -> "_Gaps":
        samples, directions = fit.model.nuisance_basis.shape
        pattern_of_row = np.full(len(fit.df), -1)
        present = np.zeros((len(fit.incomplete), samples), dtype=np.float32)
        bases = np.zeros((len(fit.incomplete), directions, samples), dtype=np.float32)
        for index, pattern in enumerate(fit.incomplete):
            basis = pattern.model.nuisance_basis.T
            pattern_of_row[pattern.rows] = index
            present[index] = pattern.present
            bases[index][: len(basis), pattern.present] = basis
        rows = np.flatnonzero(pattern_of_row >= 0)
        return cls(rows, pattern_of_row[rows], present, bases)

    def lengths(self, phenotypes: Floats) -> Floats:
        """What is left of each unit phenotype on a row's samples, less the nuisance there."""
        squares = self.present @ np.square(phenotypes)
        for direction in self.bases.swapaxes(0, 1):
            squares -= np.square(direction @ phenotypes)
        return np.asarray(np.sqrt(squares.clip(1e-6))[:, self.pattern_of_row])


def _normal_magnitude(t_squared: Floats, df: Floats) -> Floats:
    """Bailey's (1980) approximation of |z| from t. The test is exact for any such function."""
    scale = ((df + 1 / 8) / (df + 9 / 8)) ** 2 * (df + 19 / 12)
    return np.asarray(np.sqrt(scale * np.log1p(t_squared / (df + 1 / 12))))
