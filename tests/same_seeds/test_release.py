"""A seed gives the same bits as in version 0.1.0, measure by measure. New measures may be added."""

import platform

import numpy as np
import pytest

import ca_mesa
from tests.same_seeds import cases

LOGIT = ["first_share", "top_share", "share_efficient", "shares", "final chances"]
MESA_MODELS = {
    "herding": "CumulativeAdvantage",
    "learning": "LearningModel",
    "contagion": "ContagionModel",
}


def differences(case, recorded, found):
    names = [name for name, digest in recorded.items() if found.get(name) != digest]
    if platform.libc_ver()[0] == "glibc":
        return names
    # Other C libraries round the last bit of an exponential in their own way.
    is_logit = "ewa" in case or "fictitious_play" in case
    return [name for name in names if name not in (LOGIT if is_logit else ["mean_confidence"])]


@pytest.mark.parametrize("model", cases.MODELS)
def test_whole_runs(model):
    function, settings, _ = cases.MODELS[model]
    table, changed = cases.recorded(model), {}
    assert list(table) == list(settings)
    for case, recorded in table.items():
        given = cases.settings_of(model, case)
        run, bare = (getattr(ca_mesa, function)(history=h, **given) for h in (True, False))
        found = cases.history_digests(run.history_arrays) | cases.final_digests(model, run)
        if names := differences(case, recorded, found):
            changed[case] = names
        np.testing.assert_equal(bare.outcomes, run.outcomes, case)
        assert cases.final_digests(model, bare) == cases.final_digests(model, run), case
    assert not changed


@pytest.mark.parametrize("model", cases.MODELS)
def test_the_mesa_models(model):
    changed = {}
    for case, recorded in list(cases.recorded(model).items())[::3]:
        run = getattr(ca_mesa, MESA_MODELS[model])(**cases.settings_of(model, case))
        while run.running:
            run.step()
        table = run.datacollector.get_model_vars_dataframe()
        found = cases.history_digests(table[table.columns.intersection(list(recorded))])
        if names := differences(case, recorded, found | cases.final_digests(model, run)):
            changed[case] = names
    assert not changed
