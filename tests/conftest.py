import gc
from contextlib import ExitStack

import pytest

pytest.register_assert_rewrite("tests.helpers", "tests.life.stack", "tests.life.adoption.life")

from energon.offline.run import skip_source_positions  # noqa: E402
from tests import sandboxes  # noqa: E402


def pytest_configure(config):
    gc.set_threshold(100_000)  # As in our own program: collecting often doubles a plan's time.
    skip_source_positions()
    patch = pytest.MonkeyPatch()
    config.add_cleanup(patch.undo)
    sandboxes.use_real_crds(patch)


@pytest.fixture(scope="session")
def _fork_servers(tmp_path_factory):
    with ExitStack() as cleanup:
        yield tmp_path_factory.mktemp("forks"), cleanup


@pytest.fixture(scope="module", autouse=True)
def _sandboxes_for_energon(request, _fork_servers):
    """The sandbox's own tests get the sandbox as it is, and run other programs than Energon."""
    with pytest.MonkeyPatch.context() as patch:
        if not request.path.is_relative_to(request.config.rootpath / "tests/sandbox"):
            sandboxes.hold_to_the_deployers_policies(patch)
            sandboxes.share_fork_servers(patch, *_fork_servers)
        yield


def pytest_collection_modifyitems(items):
    """The longest first, so that no worker is left with them at the end."""
    items.sort(key=lambda item: "life" not in item.path.parts)
    gc.freeze()  # The modules and the tests never become garbage.


def pytest_terminal_summary(terminalreporter):
    if not sandboxes.real_crds():
        terminalreporter.write_line(sandboxes.NO_SCHEMAS, yellow=True)
