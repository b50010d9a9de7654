import gc
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# By default Python looks for garbage every 700 objects, and often among all that pytest holds.
gc.set_threshold(50_000)


def pytest_collection_finish():
    """The modules and the collected tests live to the end, so no later search need visit them."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session")
def shared():
    """The folder of public data, which is not part of the project."""
    folder = os.environ.get("ROUGHEVALKIT_SHARED")
    if not folder:
        pytest.skip("ROUGHEVALKIT_SHARED does not name the folder of public data")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def corpora():
    return Path(__file__).parent.parent / "corpora"


@pytest.fixture
def write(tmp_path):
    """Save text or bytes under a name, and give the path."""

    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save
