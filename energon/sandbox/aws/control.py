"""Lets a test inject failures into the sandbox's AWS, and list its calls and resources."""

import json
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

from energon.offline.account import Insight


class Call(NamedTuple):
    service: str
    """The service's name in boto3."""
    operation: str


class Use(NamedTuple):
    """A call, with the details that an audit of permissions needs."""

    service: str
    operation: str
    app: str
    """The caller's application ID, which AWS's SDKs send in their user agent. Often empty."""
    name: str
    """The SSM parameter or the secret that the call names. Empty for all other calls."""


@dataclass(frozen=True)
class Control:
    url: str

    def fail_call(self, n: int) -> None:
        """Fail the nth mutating call from now, once, with an error that nothing retries."""
        self._send("POST", f"fail-call/{n}")

    def refuse(self, operation: str = "", code: str = "") -> None:
        """Answer every call of one operation with this error code. With no arguments, stop."""
        self._send("POST", f"refuse?{urlencode({'operation': operation, 'code': code})}")

    def throttle(self, every: int) -> None:
        """Throttle every nth call, reads included. Zero turns it off."""
        self._send("POST", f"throttle/{every}")

    def set_insights(self, cluster: str, *insights: Insight, region: str = "us-east-1") -> None:
        """Give a cluster these insights, in place of those that it was given before."""
        given = json.dumps([each.model_dump() for each in insights])
        query = urlencode({"region": region, "cluster": cluster, "insights": given})
        self._send("POST", f"insights?{query}")

    def set_status(self, arn: str, status: str) -> None:
        """Have EKS report this status for a cluster, a group, an add-on or the like."""
        self._send("POST", f"status?{urlencode({'arn': arn, 'status': status})}")

    def set_quota(self, code: str, value: int) -> None:
        """Have AWS report a quota, by its code or its key in IAM's account summary."""
        self._send("POST", f"quota?{urlencode({'code': code, 'value': value})}")

    def set_console_output(self, instance: str, text: str, region: str = "us-east-1") -> None:
        query = urlencode({"region": region, "instance": instance, "text": text})
        self._send("POST", f"console-output?{query}")

    def calls(self) -> list[Call]:
        """The mutating calls so far, refused ones included, oldest first."""
        return [Call(*call) for call in self._send("GET", "calls")]

    def uses(self) -> list[Use]:
        """Every distinct call so far, reads and refused calls included, in order of first use."""
        return [Use(*use) for use in self._send("GET", "uses")]

    def inventory(self) -> list[str]:
        """The resources created since the start, as sorted `service:kind:region:id` lines."""
        return self._send("GET", "inventory")

    def _send(self, method: str, route: str) -> Any:
        request = Request(f"{self.url}/_sandbox/{route}", method=method)
        with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
            return json.load(response)
