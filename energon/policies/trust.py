"""Who may assume each kind of role."""

from typing import Any

from energon.policies.document import Conditions, Place, Policy, allow, policy

_ASSUME = ["sts:AssumeRole"]
_ASSUME_WITH_TAGS = ["sts:AssumeRole", "sts:TagSession"]


def _service(principal: str, actions: list[str], when: Conditions | None = None) -> Policy:
    return policy(allow("Assume", actions, when=when, principal={"Service": principal}))


def control_plane() -> Policy:
    return _service("eks.amazonaws.com", _ASSUME_WITH_TAGS)


def instances(place: Place) -> Policy:
    return _service(place.ec2_principal, _ASSUME)


def pod_identity(place: Place, cluster: str, namespace: str, service_account: str) -> Policy:
    """Holds even if somebody associates the role with another service account."""
    session = {
        "aws:RequestTag/eks-cluster-arn": place.arn("eks", f"cluster/{cluster}"),
        "aws:RequestTag/kubernetes-namespace": namespace,
        "aws:RequestTag/kubernetes-service-account": service_account,
    }
    return _service("pods.eks.amazonaws.com", _ASSUME_WITH_TAGS, {"StringEquals": session})


def irsa(provider_arn: Any, issuer: str, namespace: str, service_account: str) -> Policy:
    claims = {
        f"{issuer}:aud": "sts.amazonaws.com",
        f"{issuer}:sub": f"system:serviceaccount:{namespace}:{service_account}",
    }
    return policy(
        allow(
            "Assume",
            ["sts:AssumeRoleWithWebIdentity"],
            when={"StringEquals": claims},
            principal={"Federated": provider_arn},
        )
    )
