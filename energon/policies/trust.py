"""Who may assume each kind of role."""

from typing import Any

from energon.config.framework.documents import as_list
from energon.policies.document import Conditions, Place, Policy, allow, policy

_ASSUME = ["sts:AssumeRole"]
_ASSUME_WITH_TAGS = ["sts:AssumeRole", "sts:TagSession"]
_NAMESPACE = "aws:RequestTag/kubernetes-namespace"
_ACCOUNT = "aws:RequestTag/kubernetes-service-account"
_SUBJECT = "system:serviceaccount:"


def _service(principal: str, actions: list[str], when: Conditions | None = None) -> Policy:
    return policy(allow("Assume", actions, when=when, principal={"Service": principal}))


def _on_behalf_of(place: Place, service: str, resource: str) -> Conditions:
    return {
        "StringEquals": {"aws:SourceAccount": place.account_id},
        "ArnLike": {"aws:SourceArn": place.arn(service, resource)},
    }


def control_plane(place: Place, cluster: str) -> Policy:
    source = _on_behalf_of(place, "eks", f"cluster/{cluster}")
    return _service("eks.amazonaws.com", _ASSUME_WITH_TAGS, source)


def instances(place: Place) -> Policy:
    return _service(place.ec2_principal, _ASSUME)


def capabilities() -> Policy:
    """Has no condition, because the EKS guide names no key that this service sends."""
    return _service("capabilities.eks.amazonaws.com", _ASSUME_WITH_TAGS)


def _session_of(place: Place, cluster: str, namespace: str, service_account: str) -> dict[str, Any]:
    tags = {
        "aws:RequestTag/eks-cluster-arn": place.arn("eks", f"cluster/{cluster}"),
        _NAMESPACE: namespace,
        _ACCOUNT: service_account,
    }
    return {"StringEquals": tags}


def pod_identity(place: Place, cluster: str, namespace: str, service_account: str) -> Policy:
    """Holds even if somebody associates the role with another service account."""
    session = _session_of(place, cluster, namespace, service_account)
    return _service("pods.eks.amazonaws.com", _ASSUME_WITH_TAGS, session)


def chaining(target_role_arn: Any) -> Policy:
    """The rights of a pod's own role when it has a target role. EKS passes the session tags on."""
    return policy(allow("AssumeTarget", _ASSUME_WITH_TAGS, [target_role_arn]))


def target_role(
    place: Place, cluster: str, namespace: str, service_account: str, role_arn: Any
) -> Policy:
    """Names the pod's role in a condition. As a principal, it would have to exist already."""
    when = _session_of(place, cluster, namespace, service_account)
    when["ArnEquals"] = {"aws:PrincipalArn": role_arn}
    account = {"AWS": place.arn("iam", "root")}
    return policy(allow("Assume", _ASSUME_WITH_TAGS, when=when, principal=account))


def irsa(provider_arn: Any, issuer: str, namespace: str, service_account: str) -> Policy:
    claims = {
        f"{issuer}:aud": "sts.amazonaws.com",
        f"{issuer}:sub": f"{_SUBJECT}{namespace}:{service_account}",
    }
    return policy(
        allow(
            "Assume",
            ["sts:AssumeRoleWithWebIdentity"],
            when={"StringEquals": claims},
            principal={"Federated": provider_arn},
        )
    )


def either(through_pod_identity: Policy, through_irsa: Policy) -> Policy:
    (web_identity,) = through_irsa["Statement"]
    return policy(*through_pod_identity["Statement"], web_identity | {"Sid": "AssumeThroughIrsa"})


def trusted_accounts(document: Policy) -> tuple[tuple[str, str] | None, tuple[str, str] | None]:
    """The service account that one of these policies trusts through Pod Identity, and the one
    that it trusts through IRSA."""
    equal = {
        key: value
        for statement in as_list(document.get("Statement"))
        for key, value in statement.get("Condition", {}).get("StringEquals", {}).items()
        if isinstance(value, str)
    }
    tagged = (equal[_NAMESPACE], equal[_ACCOUNT]) if {_NAMESPACE, _ACCOUNT} <= set(equal) else None
    for key, value in equal.items():
        if key.endswith(":sub") and value.startswith(_SUBJECT):
            namespace, _, name = value.removeprefix(_SUBJECT).partition(":")
            return tagged, (namespace, name)
    return tagged, None


def fargate(place: Place, cluster: str) -> Policy:
    profiles = {"aws:SourceArn": place.arn("eks", f"fargateprofile/{cluster}/*")}
    return _service("eks-fargate-pods.amazonaws.com", _ASSUME, {"ArnLike": profiles})


def flow_logs(place: Place) -> Policy:
    ours = _on_behalf_of(place, "ec2", "vpc-flow-log/*")
    return _service("vpc-flow-logs.amazonaws.com", _ASSUME, ours)


def ssm_activations(place: Place) -> Policy:
    return _service("ssm.amazonaws.com", _ASSUME, _on_behalf_of(place, "ssm", "*"))


def roles_anywhere(anchor_arns: list[Any]) -> Policy:
    """The session's name becomes the node's, so it must be the one in the certificate."""
    service = {"Service": "rolesanywhere.amazonaws.com"}
    anchors = {"ArnEquals": {"aws:SourceArn": anchor_arns}}
    named = {"StringEquals": {"sts:RoleSessionName": "${aws:PrincipalTag/x509Subject/CN}"}}
    return policy(
        allow("Assume", _ASSUME, when=anchors | named, principal=service),
        allow(
            "Label", ["sts:TagSession", "sts:SetSourceIdentity"], when=anchors, principal=service
        ),
    )
