import json
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def samples():
    return Path(__file__).parent / "samples"


@pytest.fixture(scope="session")
def expected(samples):
    return json.loads((samples / "expected.json").read_bytes())
