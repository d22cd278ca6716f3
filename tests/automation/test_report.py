"""What the change report says about a preview's events."""

import json
from pathlib import Path

import pulumi_aws
import pytest
from markdown_it import MarkdownIt
from pulumi.automation import EngineEvent

from energon import ClusterConfig
from energon.automation import Guarded, RolloutResult, StackResult, as_markdown, as_text, causes
from energon.automation.irreplaceable import IRREPLACEABLE
from energon.automation.report import report_of
from energon.automation.update import check_allowed
from energon.resource_types import (
    BUCKET,
    CAPABILITY,
    CLUSTER,
    COMPONENT,
    FILE_SYSTEM,
    IDENTITY_PROVIDER,
    LOG_GROUP,
)

KINDS = {
    "cluster": (CLUSTER, "ControlPlane", "main"),
    "efs": (FILE_SYSTEM, "FileSystem", "main-efs"),
    "group": ("aws:eks/nodeGroup:NodeGroup", "ManagedNodeGroup", "main-nodes-big-nodes-a"),
    "own": ("aws:autoscaling/group:Group", "SelfManagedNodeGroup", "main-self-nodes-own"),
    "class": ("kubernetes:karpenter.k8s.aws/v1:EC2NodeClass", "NodePools", "main-pools/gpu"),
    "pool": ("kubernetes:karpenter.sh/v1:NodePool", "NodePools", "main-pools/gpu"),
    "namespace": ("kubernetes:core/v1:Namespace", "Teams", "main-teams/pay"),
    "adopted": ("kubernetes:core/v1:NamespacePatch", "Teams", "main-teams/pay"),
    "quota": ("kubernetes:core/v1:ResourceQuota", "Teams", "main-teams/pay"),
    "project": ("kubernetes:argoproj.io/v1alpha1:AppProject", "ArgoCd", "main-argocd/pay"),
    "addon": ("aws:eks/addon:Addon", "Addons", "main-addons/coredns"),
}
REFRESHED = {"instanceRefresh": {"strategy": "Rolling"}}


def event(op, type_, part, name, *paths, old=None, new=None):
    parents = f"{COMPONENT}$energon:parts:{part}$" if part else ""
    kinds = {p.rstrip("!"): "update-replace" if p.endswith("!") else "update" for p in paths}
    metadata = {
        "op": op,
        "urn": f"urn:pulumi:dev::energon::{parents}{type_}::{name}",
        "type": type_,
        "old": {"custom": type_ != COMPONENT, "inputs": old},
        "new": {"custom": type_ != COMPONENT, "inputs": new},
        "detailedDiff": {path: {"diffKind": kind} for path, kind in kinds.items()},
    }
    return EngineEvent.from_json({"resourcePreEvent": {"metadata": metadata}})


def ours(op, kind, *paths, **inputs):
    """A path that ends in ! forces a replacement."""
    return event(op, *KINDS[kind], *paths, **inputs)


def template(kind, *paths):
    return event("update", "aws:ec2/launchTemplate:LaunchTemplate", *KINDS[kind][1:], *paths)


def warning(message):
    return EngineEvent.from_json({"diagnosticEvent": {"severity": "warning", "message": message}})


def report(*events):
    return report_of("dev", [event("same", COMPONENT, "", "main"), *events])


def result(*events, error=None):
    return RolloutResult([StackResult("dev", 1, "previewed", report(*events), error)])


def backups(op, status):
    inputs = {"backupPolicy": {"status": status}}
    return [event(op, "aws:efs/backupPolicy:BackupPolicy", "FileSystem", "main-efs", new=inputs)]


MEANINGS = {
    "Turns on the file system's backups.": backups("create", "ENABLED"),
    "Keeps the logs of the log group app for 7 days, and deletes older logs.": [
        event("update", LOG_GROUP, "", "app", "retentionInDays", new={"retentionInDays": 7})
    ],
    "Turns off the file system's backups.": backups("delete", "ENABLED"),
    "Replaces the cluster, because service_ipv4_cidr changed.": [
        ours(op, "cluster", "kubernetesNetworkConfig.serviceIpv4Cidr!", "tags.team")
        for op in ("delete-replaced", "replace", "create-replacement")
    ],
    "Rolls back the control plane from 1.36 to 1.35, because eks_version changed.": [
        ours("update", "cluster", "version", old={"version": "1.36"}, new={"version": "1.35"})
    ],
    "Upgrades the control plane from 1.35 to 1.36, because eks_version changed.": [
        ours("update", "cluster", "version", old={"version": "1.35"}, new={"version": "1.36"})
    ],
    "Replaces the identity provider, because its settings changed. "
    "Its users cannot use Kubernetes until the new one is active.": [
        event("replace", IDENTITY_PROVIDER, "IdentityProvider", "main-identity", "oidc.clientId!")
    ],
    "Deletes the capability ack. What it made stays, but is no longer managed.": [
        event("delete", CAPABILITY, "Capabilities", "main-capabilities/ack")
    ],
    "Deletes the namespace of the team pay and all that it holds.": [ours("delete", "namespace")],
    "Removes the Pod Security level of the team pay. Its adopted namespace stays.": [
        ours("delete", "adopted")
    ],
    "Updates the quota of the team pay in place, because its amounts changed.": [
        ours("update", "quota", 'spec.hard["requests.cpu"]')
    ],
    "Updates the Argo CD project of the team pay in place, because its groups changed.": [
        ours("update", "project", "spec.roles[0].groups[1]")
    ],
    "Deletes the file system.": [ours("delete", "efs"), ours("update", "addon", "tags.team")],
    "Replaces the file system, because efs_performance_mode changed.": [
        ours("replace", "efs", "performanceMode!")
    ],
    "Rolls the nodes of group big-nodes-a, because its tags and its user data changed.": [
        template("group", "latestVersion", "tagSpecifications[0].tags.team", "userData"),
        ours("update", "group", "launchTemplate.version", "scalingConfig.maxSize"),
    ],
    "Rolls the nodes of group big-nodes-a, because its image changed.": [
        ours("update", "group", "releaseVersion")
    ],
    "Updates group big-nodes-a in place, because its size changed.": [
        ours("update", "group", "scalingConfig.maxSize")
    ],
    "Replaces group big-nodes-a and all its nodes, because its instance types changed.": [
        ours("replace", "group", "instanceTypes[0]!")
    ],
    "Rolls the nodes of group big-nodes-a, because its CPU options and its placement changed.": [
        template("group", "cpuOptions.coreCount", "placement"),
        ours("update", "group", "launchTemplate.version"),
    ],
    "Replaces group own and all its nodes, because its placement group changed.": [
        ours("replace", "own", "placementGroup!")
    ],
    "Updates group own in place, because max_instance_lifetime changed.": [
        ours("update", "own", "maxInstanceLifetime", new=REFRESHED)
    ],
    "Rolls the nodes of group own, because its image changed.": [
        template("own", "imageId"),
        ours("update", "own", "mixedInstancesPolicy.launchTemplate.version", new=REFRESHED),
    ],
    "Rolls the nodes of group own, because its size changed.": [
        ours("update", "own", "maxSize", new={"instanceRefresh": {"triggers": ["max_size"]}})
    ],
    "Changes only future nodes of group own, because its disks changed. "
    "Its instance_refresh is off.": [
        template("own", "blockDeviceMappings[0].ebs.volumeSize"),
        ours("update", "own", "launchTemplate.version"),
    ],
    "Replaces the nodes of Karpenter pool gpu, because its image changed.": [
        ours("update", "class", "spec.amiSelectorTerms[0].id")
    ],
    "Replaces the nodes of Karpenter pool gpu that no longer fit, "
    "because its requirements changed.": [
        ours("update", "pool", "spec.template.spec.requirements[2]", "spec.weight")
    ],
    "Replaces the nodes of Karpenter pool gpu that no longer fit, "
    "because its capacity reservations and its subnets changed.": [
        ours("update", "class", "spec.capacityReservationSelectorTerms", "spec.subnetSelectorTerms")
    ],
    "Replaces the nodes of Karpenter pool gpu, because its startup taints changed.": [
        ours("update", "pool", "spec.template.spec.startupTaints")
    ],
    "Replaces the nodes of Karpenter pool gpu, "
    "because its kubelet settings, its tags and its user data changed.": [
        ours("update", "class", "spec.kubelet.maxPods", "spec.tags.team", "spec.userData")
    ],
    "Updates Karpenter pool gpu in place, because its settings changed.": [
        ours("update", "pool", "spec.limits.cpu")
    ],
    "Deletes Karpenter pool gpu and all its nodes.": [
        ours("delete", "pool"),
        ours("delete", "class"),
    ],
    "Moves the add-on coredns from v1.1 to v1.2.": [
        ours(
            "update",
            "addon",
            "addonVersion",
            old={"addonVersion": "v1.1"},
            new={"addonVersion": "v1.2"},
        )
    ],
    "Replaces the cluster theirs, because name changed.": [
        event("replace", CLUSTER, "", "theirs", "name!")
    ],
    "Deletes the file system of main.": [
        event("same", COMPONENT, "", "other"),
        ours("delete", "efs"),
    ],
}


@pytest.mark.parametrize("sentence", MEANINGS)
def test_a_change_is_put_in_the_users_terms(sentence):
    assert [c.meaning for c in report(*MEANINGS[sentence]).changes if c.meaning] == [sentence]


def test_the_keys_and_types_that_it_names_exist():
    words = {*causes._CLUSTER.values(), *causes._FILE_SYSTEM.values()}
    assert {word for word in words if " " not in word} <= ClusterConfig.model_fields.keys()
    for type_ in (each for each in IRREPLACEABLE if each.startswith("aws:")):
        service = Path(pulumi_aws.__file__).parent / type_[4:].partition("/")[0]
        assert any(type_ in file.read_text() for file in service.glob("[a-z]*.py")), type_


def test_a_loss_needs_its_own_flag():
    losses = report(
        ours("replace", "cluster", "name!"),
        event("same", BUCKET, "", "main"),
        event("delete-replaced", "aws:rds/instance:Instance", "", "my db"),
        ours("update", "efs", "throughputMode"),
        ours("delete", "group"),
    )
    database, cluster = (change.allow for change in losses.changes if change.allow)
    assert cluster.endswith(f"{CLUSTER}::main"), "the bucket has the same name"
    with pytest.raises(Guarded, match=r"add: --allow 'dev:my db'$"):
        check_allowed(losses, [cluster, "prod:my db"])
    check_allowed(losses, [cluster, database])


def test_no_value_and_no_key_inside_one_is_shown():
    secret = {"version": {"plaintext": "hunter2"}, "values": {"hunter2": "hunter2"}}
    release = ("kubernetes:helm.sh/v3:Release", "", "app")
    shown = result(event("update", *release, "version", "values.hunter2", old=secret, new=secret))
    for text in (as_text(shown), as_markdown(shown), json.dumps(shown.as_json()), repr(shown)):
        assert "values" in text
        assert "hunter2" not in text


def test_warnings_are_carried_along_even_with_no_change():
    shown = as_text(result(*[warning("image_revision: a newer image exists.\n")] * 2))
    assert shown == "dev: No changes.\n  Warning: image_revision: a newer image exists.\n"


def test_the_users_text_stays_text():
    name = "a|b <img src=x> [c](d) `e` *f* _g_ @team\n# h\x1b[2J"
    shown = result(event("delete", BUCKET, "", name), warning(name), error=Guarded(f"```\n{name}"))
    html = MarkdownIt().enable("table").render(as_markdown(shown))
    assert not [tag for tag in ("<img", "<a ", "<em>", "<h1>", "\x1b") if tag in html]
    assert (html.count("<td>"), html.count("<code>"), html.count("@team")) == (4, 1, 1)
    assert "\x1b" not in as_text(shown)
