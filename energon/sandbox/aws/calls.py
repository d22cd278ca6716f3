"""The record of the calls so far, and the failures that a test has asked for."""

import json
import re

from energon.config.framework.documents import as_list
from energon.sandbox.aws.control import Call, Use
from energon.sandbox.aws.errors import AwsError, throttling

_READING = ("Describe", "Get", "List", "Head", "Search", "Receive", "Simulate", "AssumeRole")
_APP = re.compile(r"\bapp/(\S+)")
_NAMING_FIELDS = {"ssm": ("Name", "Names", "ResourceId"), "secretsmanager": ("Name", "SecretId")}


class Calls:
    def __init__(self) -> None:
        self.mutating: list[Call] = []
        # The provider polls without a pause, so repeats are not kept.
        self.uses: dict[Use, None] = {}
        self._failing_call: int | None = None
        self._refused: dict[str, str] = {}
        self._throttle_every = 0
        self._since_throttle = 0

    def fail_call(self, n: int) -> None:
        self._failing_call = len(self.mutating) + n

    def throttle(self, every: int) -> None:
        self._throttle_every, self._since_throttle = every, 0

    def refuse(self, operation: str, code: str) -> None:
        self._refused = {operation: code}

    def record_use(self, call: Call, user_agent: str, body: bytes) -> None:
        app, fields = _APP.search(user_agent), _NAMING_FIELDS.get(call.service, ())
        arguments = json.loads(body) if fields and body else {}
        names = [name for field in fields for name in as_list(arguments.get(field, []))]
        for name in names or [""]:
            self.uses[Use(*call, app[1] if app else "", name)] = None

    def admit(self, call: Call, protocol: str) -> None:
        """Raise any failure that is due. A mutating call is logged, unless it is throttled."""
        self._since_throttle += 1
        if self._since_throttle == self._throttle_every:
            self._since_throttle = 0
            raise throttling(call.service, protocol)
        if code := self._refused.get(call.operation):
            raise AwsError(code, f"{call.operation} was told to fail.")
        if call.operation.startswith(_READING):
            return
        self.mutating.append(call)
        if len(self.mutating) == self._failing_call:
            # The provider retries many of AWS's own codes, AccessDenied among them.
            raise AwsError("SandboxInjectedFailure", f"{call.operation} was told to fail.")
