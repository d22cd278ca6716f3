"""The WSGI application: identifies each call, and passes it to our own service or to moto."""

import json
import logging
import re
import time
from collections import deque
from collections.abc import Callable, Iterable
from functools import cache
from io import BytesIO
from threading import Condition
from typing import Any

from flask import Flask, jsonify, request
from moto.core.routing import get_service_router
from moto.moto_server.werkzeug_app import BackendRequest, create_backend_app
from pydantic import TypeAdapter
from werkzeug import Response
from werkzeug.wsgi import get_input_stream

from energon.offline.account import Account, Insight
from energon.sandbox.aws.backends import Backends, quotas
from energon.sandbox.aws.calls import Calls
from energon.sandbox.aws.control import Call
from energon.sandbox.aws.eks.api import EksApi
from energon.sandbox.aws.eks.control_planes import ControlPlanes
from energon.sandbox.aws.errors import AwsError
from energon.sandbox.aws.inventory import arn_line, moto_inventory
from energon.sandbox.aws.moto_fixes import apply_fixes
from energon.sandbox.aws.roles_anywhere import RolesAnywhereApi
from energon.sandbox.aws.seed import seed_account
from energon.sandbox.nodes.followers import Followers
from energon.sandbox.toolchain import helm_program

_SCOPE = re.compile(r"Credential=[^/]+/\d+/(?P<region>[^/]+)/(?P<service>[^/]+)/aws4_request")
_SERVICES_BY_SIGNING_NAME = {
    "elasticfilesystem": "efs",
    "elasticloadbalancing": "elbv2",
    "monitoring": "cloudwatch",
    "servicequotas": "service-quotas",
    "tagging": "resourcegroupstaggingapi",
}
_FREE_REPEATS = 4
_REMEMBERED_REPLIES = 1000


class Gateway:
    """moto is not thread-safe, so one lock covers every call. EKS releases it while waiting."""

    def __init__(self, account: Account, planes: ControlPlanes, work_seconds: float) -> None:
        self._account = account
        self._lock = Condition()
        self._calls = Calls()
        self._answered: dict[str | None, Response] = {}
        self._recent: deque[tuple[str, bytes]] = deque(maxlen=64)
        apply_fixes("ec2")
        seed_account(account)
        self._eks = EksApi(account, planes, self._lock, work_seconds)
        self._own_services = {"eks": self._eks, "rolesanywhere": RolesAnywhereApi(account.id)}
        self._followers = Followers() if helm_program() else None
        self._seeded = self._inventory()
        self._control = self._control_routes()

    def __call__(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        body = get_input_stream(environ).read()
        scope = _SCOPE.search(environ.get("HTTP_AUTHORIZATION", ""))
        self._pace((environ["PATH_INFO"], body))
        with self._lock:
            if scope is None:
                return self._control(environ, start_response)
            invocation = environ.get("HTTP_AMZ_SDK_INVOCATION_ID")
            response = self._answered.get(invocation) or self._answer(
                scope["service"], scope["region"], environ, body
            )
            self._remember(invocation, response)
            if self._followers and scope["service"] in ("eks", "autoscaling"):
                self._followers.update(self._eks.regions())
        return response(environ, start_response)

    def _remember(self, invocation: str | None, response: Response) -> None:
        """On a busy machine, Go's client can drop a reply that comes before it has finished
        writing, and call again. That retry gets the same reply, not a second resource."""
        if invocation and response.status_code < 300:
            self._answered[invocation] = response
            if len(self._answered) > _REMEMBERED_REPLIES:
                del self._answered[next(iter(self._answered))]

    def _pace(self, call: tuple[str, bytes]) -> None:
        """Delay a repeated call. The provider polls without a pause, and would hog the CPU."""
        if list(self._recent).count(call) > _FREE_REPEATS:
            time.sleep(0.05)
        self._recent.append(call)

    def _answer(self, signer: str, region: str, environ: dict[str, Any], body: bytes) -> Response:
        service = _SERVICES_BY_SIGNING_NAME.get(signer, signer)
        if service == "s3" and environ["PATH_INFO"].startswith("/v20180820/"):
            service = "s3control"
        environ["HTTP_X_MOTO_ACCOUNT_ID"] = self._account.id
        protocol = "rest-json"
        try:
            incoming = BackendRequest(environ | {"wsgi.input": BytesIO(body)})
            router: Any = get_service_router(service)
            operation, path_values = router.match(incoming)
            # Some services speak several protocols.
            is_json = incoming.mimetype.startswith("application/x-amz-json")
            protocol = "json" if is_json else operation.service_model.protocol
            call = Call(service, operation.name)
            self._calls.record_use(call, environ.get("HTTP_USER_AGENT", ""), body)
            self._calls.admit(call, protocol)
            if own := self._own_services.get(service):
                result = json.dumps(own.answer(region, operation, path_values, incoming))
                status = operation.http.get("responseCode", 200)
                return Response(result, status, content_type="application/json")
            fresh = environ | {"wsgi.input": BytesIO(body)}
            return Response.from_app(_moto_app(service), fresh, buffered=True)
        except AwsError as refusal:
            return refusal.response(service, protocol)
        except Exception as error:
            # Answer 400. SDKs retry a 500 for many minutes, which would hide the missing feature.
            logging.exception("The sandbox cannot answer a call to %s", service)
            message = f"The sandbox cannot answer this {service} call: {error!r}"
            return AwsError("SandboxError", message).response(service, protocol)

    def _inventory(self) -> set[str]:
        own = (arn_line(arn) for service in self._own_services.values() for arn in service.arns())
        return {*own, *moto_inventory(self._account.id)}

    def _control_routes(self) -> Flask:
        app = Flask(__name__, static_folder=None)

        def route(method: str, path: str, handle: Callable[..., object]) -> None:
            def view(**values: int) -> Response:
                return jsonify(handle(**values))

            app.add_url_rule(f"/_sandbox/{path}", path, view, methods=[method])

        def token() -> dict[str, str]:
            query = request.args
            role_arn = query.get("role_arn")
            return {"token": self._eks.token(query["region"], query["cluster"], role_arn)}

        def set_insights() -> None:
            query = request.args
            given = TypeAdapter(list[Insight]).validate_json(query["insights"])
            self._eks.set_insights(query["region"], query["cluster"], given)

        def set_quota() -> None:
            aws = Backends(self._account.id, self._account.region)
            quotas(aws)[request.args["code"]] = int(request.args["value"])

        def set_console_output() -> None:
            ec2 = Backends(self._account.id, request.args["region"]).ec2
            ec2.get_instance(request.args["instance"]).console_output = request.args["text"]

        route("GET", "token", token)
        route("POST", "refuse", lambda: self._calls.refuse(**request.args.to_dict()))
        route("POST", "status", lambda: self._eks.set_status(**request.args.to_dict()))
        route("POST", "quota", set_quota)
        route("POST", "console-output", set_console_output)
        route("POST", "insights", set_insights)
        route("GET", "calls", lambda: self._calls.mutating)
        route("GET", "uses", lambda: list(self._calls.uses))
        route("GET", "inventory", lambda: sorted(self._inventory() - self._seeded))
        route("POST", "fail-call/<int:n>", self._calls.fail_call)
        route("POST", "throttle/<int:every>", self._calls.throttle)
        return app


@cache
def _moto_app(service: Any) -> Flask:
    apply_fixes(service)
    app = create_backend_app(service)
    # An operation that moto lacks must raise into the gateway, not become a 500.
    app.config["PROPAGATE_EXCEPTIONS"] = True
    return app
