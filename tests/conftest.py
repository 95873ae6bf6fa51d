import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_rooms(tmp_path_factory):
    """No test, and no server that one starts, may touch the user's stored rooms."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CA_MESA_ROOMS", str(tmp_path_factory.mktemp("rooms") / "rooms.sqlite"))
        yield
