import numpy as np
import pandas as pd
import pytest

from ca_mesa.studies.claims import NEGATIVE, POSITIVE, Share, Within
from ca_mesa.studies.statistics import Across, Of, Sample


def sample(scale=1, **by_k):
    cells = (
        pd.DataFrame({"k": int(name[1:]), "x": x, "cell": n, "run_seed": n})
        for n, (name, x) in enumerate(by_k.items())
    )
    return Sample(pd.concat(cells), scale)


@pytest.mark.parametrize(
    ("ours", "n", "published", "verdict"),
    [
        (0.01, 2000, Share(0.01, 100), "agrees"),
        (0.82, 8000, Share(0.85, 420), "agrees"),
        (0, 100, Share(0.01, 100), "not refuted"),  # too few runs to show a close match
        (0.15, 100, Share(0.05, 100), "not refuted"),
        (0.06, 10_000, Share(0.02, 100), "not refuted"),  # four points, but three times as many
        (0.53, 10_000, Share(0.6, 100), "not refuted"),  # a small h, but seven points
        (0.28, 100, Share(0.02, 100), "differs"),
        (0.06, 10_000, Share(0.02, 10_000), "differs"),
        (0.52, 100_000, Share(0.5, 100_000), "differs"),  # close, but surely not the same
        (0.5, 10, Share(0.6, 100), "inconclusive"),
    ],
)
def test_shares(ours, n, published, verdict):
    assert published.judge(Of("share", "x"), sample(k2=np.arange(n) < ours * n)).verdict == verdict


def test_trends_and_ranges():
    noise = np.random.default_rng(1).normal(size=400)
    noise -= noise.mean()
    slope = Across("slope", Of("mean", "x"), "k", [2, 8])
    rising, flat = sample(k2=noise, k8=noise + 0.6), sample(k2=noise, k8=noise)
    assert POSITIVE.judge(slope, rising).ours == pytest.approx(0.3)
    assert POSITIVE.judge(slope, rising).verdict == "agrees"
    assert NEGATIVE.judge(slope, rising).verdict == "differs"
    assert NEGATIVE.judge(slope, Sample(rising.runs, scale=25)).verdict == "not refuted"
    assert POSITIVE.judge(slope, flat).verdict == "inconclusive"
    assert Within(-0.2, 0.2).judge(slope, flat).verdict == "agrees"
    assert POSITIVE.judge(Of("mean", "x"), sample(k2=np.zeros(9))).verdict == "inconclusive"
    assert POSITIVE.judge(Of("mean", "x"), sample(k2=[np.nan] * 9)).verdict == "inconclusive"


@pytest.mark.parametrize("how", ["mean", "sd", "median"])
def test_pooled_cells_against_the_resamples_themselves(how):
    random = np.random.default_rng(2)
    gaps = np.where(random.random(50) < 0.2, np.nan, random.normal(100, 3, 50))
    runs = sample(k2=gaps, k4=random.normal(90, 1, 30), k8=np.zeros(5))
    Of(how, "x").draws(runs)  # what this leaves in the cache must not be taken for the next
    reduce = {"mean": np.nanmean, "sd": np.nanstd, "median": np.nanmedian}[how]
    draws = Of(how, "x").at(k=(2, 4)).draws(runs)
    assert draws[0] == pytest.approx(reduce(runs.runs.query("k < 8")["x"]))
    np.testing.assert_allclose(draws, reduce(runs.resampled("x", {"k": (2, 4)}), axis=1))


def test_a_true_share_seldom_differs():
    random = np.random.default_rng(1)
    verdicts = [
        Share(random.binomial(200, 0.3) / 200, 200)
        .judge(Of("share", "x"), sample(k2=random.random(200) < 0.3))
        .verdict
        for _ in range(300)
    ]
    assert verdicts.count("differs") <= 9  # 1% are expected
