"""The Python that Pulumi starts for a program is a fork, yet acts as a new process would."""

import json
import os
import select
import signal
import stat
import subprocess

import pytest

from energon.offline.account import Account
from energon.sandbox import Sandbox

pytestmark = pytest.mark.sandbox

IS_FORK = "import sys; print('pulumi_aws.ec2.vpc' in sys.modules, 'energon' in sys.modules)"
WAITER = "import os, time; os.write(1, b'%d\\n' % os.getpid()); time.sleep(600)"


@pytest.fixture(scope="module")
def sandbox(tmp_path_factory):
    project = tmp_path_factory.mktemp("project")
    (project / "Pulumi.yaml").write_text("name: p\nruntime: python\n")
    # The temporary folder's path is longer than a socket's address may be.
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tempfile.tempdir", str(tmp_path_factory.mktemp("long" * 30)))
        with Sandbox(project, Account()) as sandbox:
            yield sandbox


def command(sandbox, code, *arguments):
    script = sandbox.workdir / "pulumi-language-python-exec"
    script.write_text(code)
    return [sandbox.env["PULUMI_PYTHON_CMD"], script, *arguments]


def run(sandbox, code, *arguments, **options):
    arguments = command(sandbox, code, *arguments)
    return sandbox.run(arguments, capture_output=True, text=True, **{"input": ""} | options)


def test_a_fork_has_the_sdks_loaded_but_not_energon(sandbox):
    assert run(sandbox, IS_FORK).stdout == "True False\n"


def test_the_sockets_are_in_a_folder_that_only_the_owner_can_enter(sandbox):
    assert {path.parent for path in sandbox.root.rglob("*.socket")} == {sandbox.root}
    assert stat.S_IMODE(sandbox.root.stat().st_mode) == 0o700


def test_a_fork_gets_the_commands_arguments_variables_folder_and_streams(sandbox, tmp_path):
    code = (
        "import os, sys; print(sys.argv[1:], os.getcwd(), input(), os.getenv('NEW'), "
        "os.getenv('KUBECONFIG')); print('complaint', file=sys.stderr); sys.exit(32)"
    )
    env = {name: text for name, text in sandbox.env.items() if name != "KUBECONFIG"} | {"NEW": "é"}
    result = run(sandbox, code, "a b", input="typed", cwd=tmp_path, env=env)
    assert result.stdout == f"['a b'] {tmp_path} typed é None\n"
    assert (result.returncode, result.stderr) == (32, "complaint\n")


def test_a_fork_uses_the_commands_own_temporary_folder(sandbox, tmp_path):
    code, env = "import tempfile; print(tempfile.gettempdir())", {"TMPDIR": str(tmp_path)}
    assert run(sandbox, code, env=sandbox.env | env).stdout == f"{tmp_path}\n"


def test_a_preview_orders_its_sets_unlike_an_update(sandbox):
    if "PYTHONHASHSEED" in sandbox.env:
        pytest.skip("PYTHONHASHSEED gives every process the same order")
    hashes = {
        run(sandbox, "print(hash('a'))", "--dry_run", flag).stdout for flag in ("true", "false")
    }
    assert len(hashes) == 2


def test_other_settings_for_python_get_a_new_process(sandbox, tmp_path):
    env = sandbox.env | {"PYTHONPATH": str(tmp_path)}
    assert run(sandbox, IS_FORK, env=env).stdout == "False False\n"


@pytest.mark.parametrize(
    ("ending", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)]
)
def test_a_fork_ends_with_the_command_that_asked_for_it(sandbox, ending, status):
    arguments = command(sandbox, WAITER)
    with subprocess.Popen(arguments, env=sandbox.env, stdout=subprocess.PIPE) as client:
        exited = os.pidfd_open(int(client.stdout.readline()))
        client.send_signal(ending)
        assert client.wait(60) == status
    assert select.select([exited], [], [], 60)[0]
    os.close(exited)


def test_neither_a_fork_nor_its_orphan_outlives_the_sandbox(tmp_path):
    (tmp_path / "Pulumi.yaml").write_text("name: p\nruntime: python\n")
    code = f"import os\nif not os.fork(): os.setsid()\n{WAITER}"
    with Sandbox(tmp_path, Account()) as sandbox:
        client = subprocess.Popen(command(sandbox, code), env=sandbox.env, stdout=subprocess.PIPE)
        exits = [os.pidfd_open(int(client.stdout.readline())) for _ in range(2)]
    with client:
        assert client.wait(60) == 1
    for exited in exits:
        assert select.select([exited], [], [], 0)[0]
        os.close(exited)


def test_pulumi_learns_the_providers_versions_without_pip(sandbox):
    arguments = [sandbox.env["PULUMI_PYTHON_CMD"], "-m", "pip", "list", "-v", "--format", "json"]
    listed = json.loads(sandbox.run(arguments, capture_output=True, check=True).stdout)
    plugins = {path.name for path in (sandbox.root / "pulumi/plugins").glob("resource-*")}
    assert {f"resource-{each['name'][7:]}-v{each['version']}" for each in listed} == plugins


def test_a_command_may_be_a_single_word_or_a_line_for_the_shell(sandbox):
    options = {"input": "", "capture_output": True, "text": True}
    assert sandbox.run("pwd", **options).stdout == f"{sandbox.workdir}\n"
    assert sandbox.run("echo $AWS_REGION", shell=True, **options).stdout == "us-east-1\n"
