import pytest
from sites import Served, new_study


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("served") / "site", max_upload_bytes=10**8) as served:
        yield served


@pytest.fixture
def client(site):
    with site.client() as client:
        yield client


@pytest.fixture
def study(client):
    return new_study(client)
