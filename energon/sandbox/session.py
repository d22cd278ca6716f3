"""One sandbox, from its start to its end."""

import os
import shutil
import signal
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from energon.offline.account import Account
from energon.sandbox import environment, toolchain
from energon.sandbox.errors import SandboxError
from energon.sandbox.forks import listening
from energon.sandbox.kube.crds import read_folder
from energon.sandbox.leash import leashed
from energon.sandbox.passphrase import Passphrase
from energon.sandbox.workcopy import Project

Command = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]

_GRACE_SECONDS = 5
_SILENT = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


class Sandbox:
    """A copy of a Pulumi project with a local AWS around it, for the length of a `with` block."""

    root: Path
    """Holds every file that the sandbox writes, such as `aws.log` and the state in `backend/`."""
    workdir: Path
    aws_url: str
    variables: dict[str, str]
    """The environment variables that the sandbox sets."""
    env: dict[str, str]
    """A command's whole environment: `variables`, and the caller's variables that are safe."""

    def __init__(
        self,
        project: Path,
        account: Account | None = None,
        crds: Path | None = None,
        *,
        real_charts: bool = False,
    ) -> None:
        """With `real_charts`, Helm installs each release's chart, and its pods are scheduled."""
        self._real_charts = real_charts
        self._project = Path(project)
        self._account = account
        self._crds = Path(crds).resolve() if crds else None
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        try:
            self._start()
        except BaseException:
            self._cleanup.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def popen(self, args: Command, **options: Any) -> "subprocess.Popen[Any]":
        """Start a command in the work copy, in its own process group unless told otherwise.

        `os.killpg(process.pid, signal.SIGINT)` sends the command a Ctrl-C.
        """
        defaults = {"cwd": self.workdir, "env": self.env, "start_new_session": True}
        words = [args] if isinstance(args, str | os.PathLike) else args
        if options.pop("shell", False):
            words = ["/bin/sh", "-c", *words]
        process = subprocess.Popen(leashed(words, grace=_GRACE_SECONDS), **defaults | options)
        self._cleanup.callback(_end, process)
        return process

    def run(
        self,
        args: Command,
        *,
        input: str | bytes | None = None,
        capture_output: bool = False,
        timeout: float | None = None,
        check: bool = False,
        **options: Any,
    ) -> "subprocess.CompletedProcess[Any]":
        """`subprocess.run` in the work copy.

        Ctrl-C goes to the command, and KeyboardInterrupt is raised only once the command has ended.
        """
        if capture_output:
            options |= {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        if input is not None:
            options["stdin"] = subprocess.PIPE
        # A command that may prompt has to stay in the terminal's process group.
        at_terminal = "stdin" not in options and os.isatty(0)
        with self.popen(args, **{"start_new_session": not at_terminal} | options) as process:
            try:
                with _passing_on_interrupts(process) as interrupted:
                    stdout, stderr = process.communicate(input, timeout)
            finally:
                _end(process)
        result = subprocess.CompletedProcess(args, process.returncode, stdout, stderr)
        if interrupted.is_set():
            raise Interrupted(process.returncode)
        if check:
            result.check_returncode()
        return result

    def _start(self) -> None:
        project = check_inputs(self._project, self._crds)
        if not (account := self._account):
            from energon.offline.project import account_for_project  # Imports the Pulumi SDKs.

            account = account_for_project(project.folder)
        tools = toolchain.ensure()
        helm = toolchain.ensure_helm() if self._real_charts else None
        passphrase = Passphrase()

        # Only the owner can enter this folder, so nobody else can reach the sockets in it.
        self.root = Path(tempfile.mkdtemp(prefix="energon-")).resolve()
        own_folders = [self.root, environment.bytecode_folder() / self.root.relative_to("/")]
        for folder in own_folders:
            self._cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
        environment.install(self.root, tools)
        self.variables = environment.variables(self.root, tools, account.region, passphrase.text)
        self.variables["ENERGON_SANDBOX_CRDS"] = str(self._crds or "")
        self.variables[toolchain.HELM_VARIABLE] = str(helm or "")
        if helm:
            (self.root / "bin/helm").symlink_to(helm)
        inherited = filter(environment.is_inherited, os.environ)
        self.env = {name: os.environ[name] for name in inherited} | self.variables

        self.workdir = project.copy_into(self.root / "work", passphrase)
        server = self._start_aws(account, own_folders)
        self._start_fork_servers()
        self._create_stacks(project.stack_names)
        self.aws_url = server.stdout.readline().strip() if server.stdout else ""
        if not self.aws_url:
            log = (self.root / "aws.log").read_text()[-2000:]
            raise SandboxError(f"The sandbox's AWS server did not start:\n{log}")
        self.variables["AWS_ENDPOINT_URL"] = self.env["AWS_ENDPOINT_URL"] = self.aws_url

    def _start_aws(self, account: Account, own_folders: list[Path]) -> "subprocess.Popen[str]":
        account_file, state = self.root / "account.json", self.root / "aws"
        account_file.write_text(account.model_dump_json(), encoding="utf-8")
        state.mkdir()
        command = [*environment.AWS_SERVER, account_file, state]
        with (self.root / "aws.log").open("wb") as log:
            server = subprocess.Popen(
                leashed(command, grace=_GRACE_SECONDS, remove=own_folders),
                cwd=self.root,
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                start_new_session=True,  # After Ctrl-C, Pulumi's running steps still need AWS.
            )
        self._cleanup.enter_context(server)
        self._cleanup.callback(_end, server)
        return server

    def _start_fork_servers(self) -> None:
        for name in environment.FORK_SOCKETS:
            with listening(str(self.root / name)) as listener:
                self.popen(environment.FORK_SERVER, stdin=listener, **_SILENT)

    def _create_stacks(self, names: list[str]) -> None:
        selected = "dev" if "dev" in names else next(iter(names), None)

        def create(name: str) -> None:
            select = [] if name == selected else ["--no-select"]
            command = ["pulumi", "stack", "init", *select, "--", name]
            result = self.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
            if result.returncode:
                raise SandboxError(f"Pulumi could not create stack {name}: {result.stderr.strip()}")

        # The first `stack init` also sets up the backend, so it has to run alone.
        if selected:
            create(selected)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(create, (name for name in names if name != selected)))


class Interrupted(KeyboardInterrupt):
    """A command got Ctrl-C, and has since ended with `returncode`."""

    def __init__(self, returncode: int) -> None:
        self.returncode = returncode


def check_inputs(project: Path, crds: Path | None) -> Project:
    """Refuse a broken project or CRD folder before anything is installed or started."""
    if crds:
        read_folder(crds)
    return Project(project)


def _end(process: "subprocess.Popen[Any]") -> None:
    process.terminate()
    process.wait()


@contextmanager
def _passing_on_interrupts(process: "subprocess.Popen[Any]") -> Iterator[threading.Event]:
    interrupted = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield interrupted
        return

    def pass_on(*_: object) -> None:
        interrupted.set()
        # A command that shares our process group has already had the signal from the terminal.
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGINT)

    previous = signal.signal(signal.SIGINT, pass_on)
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, previous)
