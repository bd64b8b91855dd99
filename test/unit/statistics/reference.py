"""Prints reference.json: python reference.py > reference.json. The tests read that file and need no Python."""

import json
from itertools import combinations

import numpy as np
import scipy
import statsmodels
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.contingency_tables import StratifiedTable, mcnemar
from statsmodels.stats.inter_rater import cohens_kappa
from statsmodels.stats.proportion import proportion_confint


def wilson(passed, size):
    return [float(limit) for limit in proportion_confint(passed, size, method="wilson")]


def clustered(passes, trials):
    """Wilson's interval at the effective size that a cluster-robust standard error gives."""
    outcomes = np.array([[trial < count for trial in range(trials)] for count in passes], float).ravel()
    groups = np.repeat(np.arange(len(passes)), trials)
    fit = sm.OLS(outcomes, np.ones_like(outcomes)).fit(cov_type="cluster", cov_kwds={"groups": groups})
    rate = outcomes.mean()
    size = rate * (1 - rate) / fit.bse[0] ** 2 * (stats.norm.ppf(0.975) / stats.t.ppf(0.975, len(passes) - 1)) ** 2
    return wilson(rate * size, size)


def pass_hat_k(passes, trials, k):
    """By going through every way to choose k of a case's trials."""
    return np.mean([max(chosen) < count for count in passes for chosen in combinations(range(trials), k)])


def permutation(baseline, candidate):
    change = np.subtract(candidate, baseline)
    return stats.permutation_test((change,), np.sum, permutation_type="samples", n_resamples=np.inf).pvalue


def large_permutation(up1, down1, up2, down2):
    """Exact, for cases that changed by one trial or by two."""
    ones, twos = up1 + down1, up2 + down2
    lesser = min(up1 + 2 * up2, down1 + 2 * down2)
    counts = np.arange(twos + 1)
    return 2 * np.sum(stats.binom.pmf(counts, twos, 0.5) * stats.binom.cdf(lesser - 2 * counts, ones, 0.5))


def mean_interval(values):
    return list(stats.ttest_1samp(values, 0).confidence_interval())


def score_change(changes):
    step = max(map(abs, changes)) or 1
    seen = mean_interval(changes) if any(changes) else [0, 0]
    return [min(seen[0], mean_interval([*changes, -step])[0]), max(seen[1], mean_interval([*changes, step])[1])]


def mantel_haenszel(baseline, candidate, trials):
    tables = [[[a, trials[0] - a], [b, trials[1] - b]] for a, b in zip(baseline, candidate)]
    return StratifiedTable(tables).test_null_odds(correction=True).pvalue


def newcombe(both, fixed, broken, neither):
    """Method 10 as Newcombe states it, from the four counts. Neither library has it."""
    n = both + fixed + broken + neither
    after, before = both + fixed, both + broken
    cross = both * neither - fixed * broken
    phi = (max(cross - n / 2, 0) if cross > 0 else cross) / np.sqrt(after * (n - after) * before * (n - before))
    (down1, up1), (down2, up2) = (np.abs(np.subtract(wilson(x, n), x / n)) for x in (after, before))
    change = (after - before) / n
    return [
        change + sign * np.sqrt(a * a - 2 * phi * a * b + b * b) for sign, a, b in [(-1, down1, up2), (1, up1, down2)]
    ]


UNEQUAL = [([1, 1, 0, 1, 1, 1, 0, 1], [2, 5, 0, 1, 3, 4, 1, 0], (1, 5)), ([2, 3, 1, 0, 3], [2, 2, 2, 1, 1], (3, 2))]
RUNS = [([5, 5, 4, 5, 2, 0, 5, 3, 5, 4, 5, 1], 5), ([3, 2, 3, 3, 1, 3, 3, 2, 0, 3, 3, 2, 3, 3, 1, 3, 2, 3, 3, 3], 3)]
PAIRS = [
    ([5, 5, 4, 5, 2, 0, 5, 3, 5, 4, 5, 1], [3, 5, 1, 4, 3, 0, 0, 2, 4, 4, 3, 0]),
    ([1, 2, 3, 0, 2, 1], [2, 0, 3, 3, 1, 1]),
    ([0, 0, 1, 1, 0, 2, 1], [3, 2, 2, 3, 1, 3, 3]),
]

print(
    json.dumps(
        {
            "source": f"reference.py, with SciPy {scipy.__version__} and statsmodels {statsmodels.__version__}",
            "wilson": [
                [*a, *wilson(*a)] for a in [(81, 263), (15, 148), (0, 20), (1, 29), (29, 29), (1, 1), (99_990, 100_000)]
            ],
            "clustered": [[*run, *clustered(*run)] for run in RUNS],
            "passHatK": [[*run, k, pass_hat_k(*run, k)] for run in RUNS for k in (1, 2, run[1])],
            "mcNemar": [
                [b, c, mcnemar([[0, b], [c, 0]], exact=True).pvalue]
                for b, c in [(0, 0), (1, 0), (7, 1), (6, 16), (5, 5), (0, 60), (25_300, 24_700)]
            ],
            "permutation": [[*pair, permutation(*pair)] for pair in PAIRS],
            "largePermutation": [[*a, large_permutation(*a)] for a in [(300, 340, 90, 110), (3000, 3100, 900, 1000)]],
            "meanInterval": [
                [np.mean(v), np.std(v, ddof=1), len(v), *mean_interval(v)]
                for v in ([0.1, 0.4], np.sin(np.arange(200)) / 3)
            ],
            "scoreChange": [
                [np.mean(v), np.std(v, ddof=1), max(map(abs, v)), len(v), *score_change(v)]
                for v in ([-0.1, -0.2, -0.3], [0] * 30, [-1, -1] + [0] * 48)
            ],
            "mantelHaenszel": [[*a, mantel_haenszel(*a)] for a in UNEQUAL],
            "newcombe": [[a, *newcombe(*a)] for a in [(1, 1, 7, 12), (59, 6, 16, 80), (20, 12, 2, 16), (2, 9, 8, 1)]],
            "kappa": [[table, cohens_kappa(np.array(table)).kappa] for table in ([[61, 2], [6, 25]], [[1, 9], [7, 3]])],
        }
    )
)
