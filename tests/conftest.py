import pytest

pytest.register_assert_rewrite("tests.helpers", "tests.life.stack")


def pytest_collection_modifyitems(items):
    """The longest first, so that neither worker is left with them at the end."""
    items.sort(key=lambda item: "life" not in item.path.parts)
