import re

import pandas as pd
import pytest

from tests.support import cli


@pytest.fixture
def report(tmp_path):
    """Make a quick report, check that it is whole and offline, and return its claims."""

    def make(*command, figures):
        result = cli(*command, "--quick", "--out", tmp_path)
        assert result.returncode == 0, result.stderr
        page = (tmp_path / "index.html").read_text(encoding="utf-8")
        for link in re.findall(r'(?:src|href)="([^"#]+)"', page):
            assert link == "data:," or (tmp_path / link).stat().st_size
        assert page.count("<img") == figures
        claims = pd.read_csv(tmp_path / "claims.csv")
        assert list(claims) == ["claim", "source", "published", "ours", "low", "high", "verdict"]
        assert claims["claim"].is_unique
        return claims

    return make
