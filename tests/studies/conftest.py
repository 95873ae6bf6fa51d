import importlib
import re

import pandas as pd
import pytest

from ca_mesa.experiments.pools import Pool
from ca_mesa.studies.runner import Runner


def written_claims(folder, figures):
    """Check that a report is whole and offline, and return its claims."""
    page = (folder / "index.html").read_text(encoding="utf-8")
    for link in re.findall(r'(?:src|href)="([^"#]+)"', page):
        assert link == "data:," or (folder / link).stat().st_size
    assert page.count("<img") == figures
    claims = pd.read_csv(folder / "claims.csv")
    assert list(claims) == ["claim", "source", "published", "ours", "low", "high", "verdict"]
    assert claims["claim"].is_unique
    return claims


@pytest.fixture
def study(tmp_path):
    """Make a report in this process, with a share of the usual runs, and return its claims."""

    def make(name, scale, figures):
        module = importlib.import_module(f"ca_mesa.studies.{name}")
        module.run(Runner(tmp_path, Pool(), 1, scale)).write(tmp_path, Pool(), is_quick=True)
        return written_claims(tmp_path, figures)

    return make
