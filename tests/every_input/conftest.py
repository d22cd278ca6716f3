import gc

import pytest


@pytest.fixture(autouse=True, scope="module")
def rare_garbage_collection():
    """By default, nearly half of a plan's time goes on walking the providers' SDKs for garbage."""
    thresholds = gc.get_threshold()
    gc.set_threshold(100_000)
    yield
    gc.set_threshold(*thresholds)
