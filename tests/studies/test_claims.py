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
        (0, 100, Share(0.01, 100), "agrees"),
        (0.28, 100, Share(0.02, 100), "differs"),
        (0.5, 10, Share(0.6, 100), "inconclusive"),
        (0.06, 10_000, Share(0.02, 100), "agrees"),  # the source's own error covers it
        (0.06, 10_000, Share(0.02, 10_000), "differs"),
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
    assert NEGATIVE.judge(slope, Sample(rising.runs, scale=25)).verdict == "inconclusive"
    assert POSITIVE.judge(slope, flat).verdict == "inconclusive"
    assert Within(-0.2, 0.2).judge(slope, flat).verdict == "agrees"
    assert POSITIVE.judge(Of("mean", "x"), sample(k2=np.zeros(9))).verdict == "inconclusive"
    assert POSITIVE.judge(Of("mean", "x"), sample(k2=[np.nan] * 9)).verdict == "inconclusive"


def test_a_true_share_seldom_differs():
    random = np.random.default_rng(1)
    verdicts = [
        Share(random.binomial(200, 0.3) / 200, 200)
        .judge(Of("share", "x"), sample(k2=random.random(200) < 0.3))
        .verdict
        for _ in range(300)
    ]
    assert verdicts.count("differs") <= 9  # 1% are expected
