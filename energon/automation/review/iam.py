"""Readers of IAM: roles, their policies, and the policies of keys, buckets and queues."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from energon import resource_types as types
from energon.automation.review.facts import (
    Fact,
    Reader,
    Side,
    as_words,
    facts,
    members,
    opaque,
    setting,
    stated,
    toggle,
    unshown,
)
from energon.config.framework.documents import as_list
from energon.masking import known

_FOR_THE_PLATFORM = re.compile(
    r":aws:policy/(service-role/)?(Amazon(EKS|EBSCSI|EFSCSI|EC2ContainerRegistry(Pull|Read)"
    r"|SSMManagedInstance)|CloudWatchAgentServer|AWSXrayWriteOnly)"
)


def _statements(text: Any, owner: str, holder: str | None = None) -> Iterator[Fact]:
    """`owner` has the policy. `holder` gets its rights, or is None if it names its principals."""
    try:
        document = json.loads(text) if isinstance(known(text), str) else text or {}
        statements = [dict(each) for each in as_list(document.get("Statement"))]
    except (ValueError, TypeError, AttributeError):
        yield from unshown(text, "the policy of {}", owner)
        return
    for each in statements:
        is_denial = each.get("Effect") == "Deny"
        rule = "Bars {} from calling" if is_denial else "Allows {} to call"
        resources = _named(each, "Resource") or [owner]
        if holder is None:  # In a resource's own policy, * is that resource.
            resources = [owner if one == "*" else one for one in resources]
        who = [holder] if holder else _named(each, "Principal")
        words = who, _named(each, "Action"), resources, _condition(each.get("Condition"))
        yield from stated(rule + " {} on {}{}.", *words)


def _named(statement: Mapping[str, Any], element: str) -> list[str]:
    def flat(value: Any) -> list[str]:
        kinds = value.values() if isinstance(value, Mapping) else [value]
        return sorted(as_words(one) for kind in kinds for one in as_list(kind))

    if others := flat(statement.get(f"Not{element}")):
        return [f"every {element.lower()} except {', '.join(others)}"]
    names = flat(statement.get(element))
    return ["anyone" if (element, name) == ("Principal", "*") else name for name in names]


def _condition(condition: Any) -> str:
    tests = [
        f"{key} {operator} {' or '.join(sorted(map(as_words, as_list(values))))}"
        for operator, keys in (condition.items() if isinstance(condition, Mapping) else ())
        for key, values in (keys.items() if isinstance(keys, Mapping) else ())
    ]
    return f", if {' and '.join(sorted(tests))}" if tests else ""


def _policy_of(noun: str, path: str = "policy", *name: str) -> Reader:
    def read(side: Side) -> Iterator[Fact]:
        return _statements(side[path], f"the {noun} {side.name(*name)}")

    kind = "policy" if path == "policy" else "trust policy"
    return Reader("access", f"the {kind} of the {noun} {{}}", (path,), read)


def _inline(side: Side) -> Iterator[Fact]:
    role = f"the role {side.name('role')}"
    return _statements(side["policy"], role, role)


def _managed(side: Side) -> Iterator[Fact]:
    policy = f"the policy {side.name('name')}"
    return _statements(side["policy"], policy, f"whoever has {policy}")


def _attachment(side: Side) -> list[Fact]:
    sentences = "Attaches {} to the role {}.", "Detaches {} from the role {}."
    return facts(*sentences, side.all("policyArn"), side.name("role"))


def _boundary(side: Side) -> list[Fact]:
    sentences = (
        "Limits the role {0} by the permissions boundary {1}.",
        "Removes the permissions boundary {1} from the role {0}.",
    )
    return facts(*sentences, side.name("name"), side.all("permissionsBoundary"))


def _grant(side: Side) -> list[Fact]:
    words = side["granteePrincipal"], side.all("operations"), side["keyId"]
    return stated("Grants {} the operations {} on the key {}.", *words)


def _oidc_provider(side: Side) -> list[Fact]:
    rule = "Lets IAM accept tokens from {} for the audience {}."
    return stated(rule, side["url"], side.all("clientIdLists"))


def _is_the_platforms(side: Side) -> bool:
    return not side.is_in("WorkloadIdentities", "Capabilities")


READERS = {
    types.ROLE: [
        _policy_of("role", "assumeRolePolicy", "name"),
        Reader("access", "the permissions boundary of {}", ("permissionsBoundary",), _boundary),
        members("access", "the policies of the role {}", "managedPolicyArns"),
        members("access", "the inline policies of the role {}", "inlinePolicies"),
    ],
    types.ROLE_POLICY: [
        Reader("access", "the inline policy {}", ("policy", "role"), _inline, _is_the_platforms)
    ],
    "aws:iam/policy:Policy": [Reader("access", "the policy {}", ("policy",), _managed)],
    "aws:iam/rolePolicyAttachment:RolePolicyAttachment": [
        Reader(
            "access",
            "the attached policy {}",
            ("policyArn", "role"),
            _attachment,
            lambda side: bool(_FOR_THE_PLATFORM.search(str(side["policyArn"]))),
        )
    ],
    "aws:iam/instanceProfile:InstanceProfile": [
        setting("access", "the role of the instance profile {}", "role")
    ],
    "aws:iam/openIdConnectProvider:OpenIdConnectProvider": [
        Reader("access", "the OIDC provider {}", ("url", "clientIdLists"), _oidc_provider)
    ],
    "aws:rolesanywhere/profile:Profile": [
        members("access", "the roles that certificates may assume through {}", "roleArns")
    ],
    "aws:rolesanywhere/trustAnchor:TrustAnchor": [
        toggle("access", "the trust anchor {}", "enabled"),
        opaque("access", "the certificate authority of the trust anchor {}", "source"),
    ],
    types.KMS_KEY: [_policy_of("key")],
    "aws:kms/grant:Grant": [
        Reader("access", "the grant {}", ("granteePrincipal", "operations", "keyId"), _grant)
    ],
    "aws:s3/bucketPolicy:BucketPolicy": [_policy_of("bucket", "policy", "bucket")],
    "aws:s3/bucketOwnershipControls:BucketOwnershipControls": [
        setting("access", "the object ownership of the bucket {}", "rule.objectOwnership")
    ],
    "aws:sqs/queuePolicy:QueuePolicy": [_policy_of("queue")],
    "aws:efs/fileSystemPolicy:FileSystemPolicy": [_policy_of("file system")],
    "aws:ec2/vpcEndpoint:VpcEndpoint": [_policy_of("VPC endpoint")],
}
