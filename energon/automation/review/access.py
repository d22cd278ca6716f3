"""Readers of who may use the cluster, and of what its pods and nodes may do."""

from collections.abc import Iterator

from energon import resource_types as types
from energon.automation.review.facts import (
    Fact,
    Reader,
    Side,
    as_mapping,
    facts,
    members,
    never,
    opaque,
    setting,
    stated,
)
from energon.config.foundation.access import ADMIN_POLICY
from energon.config.framework.documents import as_list
from energon.masking import at, known
from energon.resource_types import ACCESS_POLICY, FARGATE_PROFILE

_LEVEL = "pod-security.kubernetes.io/"
_SIGN_IN = {
    "clientId": "client ID",
    "usernameClaim": "username claim",
    "usernamePrefix": "username prefix",
    "groupsClaim": "groups claim",
    "groupsPrefix": "groups prefix",
}


def _is_for_nodes(side: Side) -> bool:
    return side["type"] not in (None, "STANDARD")


def _entry(side: Side) -> Iterator[Fact]:
    who = side["principalArn"]
    if _is_for_nodes(side):
        yield from stated("Lets machines with the role {} join as {} nodes.", who, side["type"])
    else:
        yield from stated("Lets {} sign in to the cluster.", side.all("principalArn"))
    yield from stated("Gives {} the Kubernetes group {}.", who, side.all("kubernetesGroups"))
    yield from stated("Gives {} the Kubernetes user name {}.", who, side.all("userName"))


def _association(side: Side) -> list[Fact]:
    who, policy = side.all("principalArn"), str(side["policyArn"]).rpartition("/")[2]
    if known(side["accessScope.type"]) != "cluster":
        namespaces = side.all("accessScope.namespaces")
        return stated("Gives {} the access policy {} in the namespace {}.", who, policy, namespaces)
    if policy == ADMIN_POLICY:
        return stated("Gives {} the rights of a cluster admin.", who)
    return stated("Gives {} the access policy {} in the whole cluster.", who, policy)


def _creator(side: Side) -> list[Fact]:
    is_admin = known(side["accessConfig.bootstrapClusterCreatorAdminPermissions"])
    return stated("Gives the cluster's creator the rights of a cluster admin.") if is_admin else []


def _identity_provider(side: Side) -> Iterator[Fact]:
    yield from stated("Lets the users of {} sign in to the cluster.", side["oidc.issuerUrl"])
    for key, noun in _SIGN_IN.items():
        yield from stated(f"Gives the identity provider the {noun} {{}}.", side.all(("oidc", key)))
    claims = [f"{key}={value}" for key, value in as_mapping(side["oidc.requiredClaims"]).items()]
    yield from facts("Requires the claim {} to sign in.", "Stops requiring the claim {}.", claims)


def _binding(side: Side) -> list[Fact]:
    who = [f"the {at(each, 'kind')} {at(each, 'name')}" for each in side.all("subjects")]
    return stated(
        "Gives {} the Kubernetes role {} in the whole cluster.", who, side["roleRef.name"]
    )


def _pod_identity(side: Side) -> Iterator[Fact]:
    pods = f"the pods of the service account {side['namespace']}/{side['serviceAccount']}"
    yield from stated("Gives {} the role {}.", pods, side.all("roleArn"))
    yield from stated("Gives {} the target role {}.", pods, side.all("targetRoleArn"))


def _addon(side: Side) -> list[Fact]:
    roles = [at(each, "roleArn") for each in side.all("podIdentityAssociations")]
    roles += side.all("serviceAccountRoleArn")
    return stated("Gives the add-on {} the role {}.", side.name("addonName"), roles)


def _capability(side: Side) -> Iterator[Fact]:
    name = side.name("capabilityName")
    yield from stated("Gives the capability {} the role {}.", name, side["roleArn"])
    for mapping in side.all("configuration.argoCd.rbacRoleMappings"):
        who = [f"{at(one, 'type')} {at(one, 'id')}" for one in as_list(at(mapping, "identities"))]
        yield from stated(
            "Gives {} the role {} in the capability {}.", who, at(mapping, "role"), name
        )
    instance = side.all("configuration.argoCd.awsIdc.idcInstanceArn")
    yield from stated("Lets the users of {} sign in to the capability {}.", instance, name)


def _pod_security(side: Side) -> Iterator[Fact]:
    labels, name = as_mapping(side["metadata.labels"]), side.name("metadata.name")
    for key, level in labels.items():
        if key.startswith(_LEVEL):
            sentence = "Sets the Pod Security level of the namespace {} to {} ({})."
            yield from facts(sentence, "", name, level, [key.removeprefix(_LEVEL)])
    if f"{_LEVEL}enforce" in labels:
        yield from facts("", "Stops enforcing a Pod Security level in the namespace {}.", name)


def _metadata(path: str) -> Reader:
    def read(side: Side) -> Iterator[Fact]:
        name, options = side.step.name, as_mapping(side[path])
        if known(options.get("httpEndpoint")) == "disabled":
            return
        yield from stated("Lets the nodes of {} read their instance metadata.", name)
        if known(options.get("httpTokens")) == "optional":
            yield from stated(
                "Lets the nodes of {} read instance metadata with no token (IMDSv1).", name
            )
        if (hops := known(options.get("httpPutResponseHopLimit")) or 1) > 1:
            rule = "Lets the pods on {} use their node's role, with a metadata hop limit of {}."
            yield from stated(rule, name, hops)
        if known(options.get("instanceMetadataTags")) == "enabled":
            yield from stated("Lets the nodes of {} read their tags from instance metadata.", name)
        if "enabled" in (options.get("httpProtocolIpv6"), options.get("httpProtocolIPv6")):
            yield from stated("Lets the nodes of {} read instance metadata over IPv6.", name)

    def is_strict(side: Side) -> bool:
        hops, tokens = side[f"{path}.httpPutResponseHopLimit"], side[f"{path}.httpTokens"]
        return hops in (None, 1) and tokens != "optional"

    return Reader("access", "the metadata options of {}", (path,), read, is_strict)


_ENTRY = ("principalArn", "type", "kubernetesGroups", "userName")
_ASSOCIATION = ("principalArn", "policyArn", "accessScope")
_PODS = ("namespace", "serviceAccount", "roleArn", "targetRoleArn")
_ADDON = ("podIdentityAssociations", "serviceAccountRoleArn")
_CREATOR = ("accessConfig.bootstrapClusterCreatorAdminPermissions",)
_NAMESPACE = [Reader("access", "the Pod Security level of {}", ("metadata.labels",), _pod_security)]

READERS = {
    types.CLUSTER: [
        setting("access", "the cluster's authentication mode", "accessConfig.authenticationMode"),
        Reader("access", "the rights of the cluster's creator", _CREATOR, _creator, never),
        setting("access", "the cluster's IAM role", "roleArn"),
        members("access", "the roles of Auto Mode's nodes", "computeConfig.nodeRoleArn"),
    ],
    types.ACCESS_ENTRY: [Reader("access", "the access entry {}", _ENTRY, _entry, _is_for_nodes)],
    ACCESS_POLICY: [Reader("access", "the access policy {}", _ASSOCIATION, _association, never)],
    types.IDENTITY_PROVIDER: [
        Reader("access", "the identity provider {}", ("oidc",), _identity_provider, never)
    ],
    "kubernetes:rbac.authorization.k8s.io/v1:ClusterRoleBinding": [
        Reader("access", "the role binding {}", ("subjects", "roleRef"), _binding, never)
    ],
    types.POD_IDENTITY: [
        Reader(
            "access",
            "the Pod Identity association {}",
            _PODS,
            _pod_identity,
            lambda side: not side.is_in("WorkloadIdentities"),
        )
    ],
    types.ADDON: [Reader("access", "the role of the add-on {}", _ADDON, _addon)],
    types.CAPABILITY: [
        Reader("access", "the capability {}", ("roleArn", "configuration"), _capability, never)
    ],
    types.NODE_GROUP: [setting("access", "the IAM role of {}", "nodeRoleArn")],
    FARGATE_PROFILE: [setting("access", "the IAM role of {}", "podExecutionRoleArn")],
    types.LAUNCH_TEMPLATE: [
        _metadata("metadataOptions"),
        members("access", "the instance profiles of {}", "iamInstanceProfile.arn"),
        members("access", "the instance profiles of {}", "iamInstanceProfile.name"),
    ],
    types.NODE_CLASS: [
        _metadata("spec.metadataOptions"),
        setting("access", "the instance profile of {}", "spec.instanceProfile"),
    ],
    types.NAMESPACE: _NAMESPACE,
    f"{types.NAMESPACE}Patch": _NAMESPACE,
    "kubernetes:core/v1:Secret": [
        opaque("access", "the credentials in the Secret {}", "stringData"),
        opaque("access", "the credentials in the Secret {}", "data"),
    ],
}
