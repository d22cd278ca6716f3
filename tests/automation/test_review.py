"""The report's first sentences, for the difference between two offline plans."""

import ast
import inspect
import json
import re
from functools import cache
from pkgutil import resolve_name

import pytest
from markdown_it import MarkdownIt

from energon.automation import as_markdown, as_text
from energon.automation.report import report_of
from energon.automation.review.facts import Side, split
from energon.automation.review.table import NO_BEARING, READERS
from energon.automation.steps import steps_of
from energon.config.platform.addon_kinds import OBSERVABILITY, VPC_CNI
from energon.offline.graph import Plan
from energon.resource_types import UNKNOWN_SIGNATURE
from tests.automation.events import compared, shown, step
from tests.automation.risky_edits import (
    ADMIN,
    EVERYTHING,
    FIVE_EDITS,
    POD,
    TEAM,
    assert_gives_the_five_risks,
)
from tests.helpers import BARE, ROOT, SSO, planned

READ = {"Effect": "Allow", "Action": "s3:GetObject", "Resource": "arn:aws:s3:::a/*"}
VIEW = {
    "policy_arn": "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy",
    "access_scope": {"type": "namespace", "namespaces": ["pay"]},
}
GREEDY = {"namespace": "a", "service_account": "a", "inline_policy": EVERYTHING}
KEYS = SSO | {
    "eks_access_entries": {"pay": {"principal_arn": TEAM, "policy_associations": {"view": VIEW}}},
    "pod_identities": {"reports": POD | {"inline_policy": {"Statement": [READ]}}},
    "teams": {"pay": {"okta_groups": ["payers"]}},
    "deletion_protection": True,
}


@cache
def deployed():
    return planned(**KEYS)


def sentences(report):
    return [item.sentence for item in report.review]


def edited(**keys):
    return compared(deployed(), planned(**KEYS | keys))


def changed(resource, path, value):
    """The resource with one input set, for the changes that no config key makes."""
    inputs = holder = json.loads(json.dumps(resource.inputs))
    *parents, last = split(path)
    for key in parents:
        holder = holder.setdefault(key, {})
    holder[last] = value
    return type(resource)(**vars(resource) | {"inputs": inputs})


def said(*events):
    return sentences(report_of("dev", events))


def test_the_five_risks_of_one_pull_request_come_first_in_every_format():
    report = edited(**FIVE_EDITS)
    assert_gives_the_five_risks(sentences(report))
    assert len(report.review) == 5 + 2 + 4, "two rights end, and four more log groups shorten"
    for text in (as_text(shown(report)), as_markdown(shown(report)), json.dumps(report.as_json())):
        assert text.index("cluster admin") < text.index("audit logs") < text.index("in place")
    assert as_text(shown(report)).count("cluster for 1 day") == 1


def test_an_edit_with_no_bearing_gets_no_sentence():
    entry = KEYS["eks_access_entries"]["pay"]
    policy = {"Statement": [READ | {"Sid": "Named", "Action": ["s3:GetObject"]}]}
    report = edited(
        tags={"team": "blue"},
        eks_access_entries={"renamed": entry},
        pod_identities={"reports": POD | {"inline_policy": policy}},
        argocd_values={"server": {"replicas": 3}, "configs": {"rbac": {"policy.csv": "# None\n"}}},
    )
    assert report.changes
    assert sentences(report) == []


WIDER = VIEW | {"access_scope": {"type": "namespace", "namespaces": ["pay", "hr"]}}
MORE = [READ | {"Action": ["s3:GetObject", "s3:PutObject"]}, READ | {"Resource": "arn:aws:s3:::b"}]
MORE += [{"Effect": "Allow", "NotAction": "iam:*", "Resource": "*"}]
LINES = "p, role:dev, exec, create, */*, allow\ng, dev, role:dev\n"
OPEN = {"protocol": "tcp", "from_port": 80, "to_port": 90, "cidr_blocks": ["0.0.0.0/0"]}
SCHEME = {"alb.ingress.kubernetes.io/scheme": "internet-facing"}
OIDC = {"issuer_url": "https://id.example.com", "client_id": "kubectl", "groups_claim": "groups"}
OIDC |= {"groups_prefix": "okta:", "group_roles": {"ops": "cluster-admin"}}
MANY_EDITS = {
    "eks_access_entries": {
        "pay": {
            "principal_arn": TEAM,
            "kubernetes_groups": ["audit"],
            "policy_associations": {"view": WIDER},
        }
    },
    "authentication_mode": "API_AND_CONFIG_MAP",
    "identity_providers": {"okta": OIDC},
    "pod_identities": {
        "reports": POD
        | {
            "inline_policy": {"Statement": MORE},
            "policy_arns": ["arn:aws:iam::aws:policy/AdministratorAccess"],
        },
        "jobs": {"namespace": "jobs", "service_account": "run", "role_arn": f"{TEAM}-jobs"},
    },
    "kms_key_administrators": [TEAM],
    "argocd_values": {
        "configs": {
            "rbac": {"policy.default": "role:readonly", "policy.csv": LINES},
            "cm": {"admin.enabled": False, "accounts.ci": "apiKey"},
        },
        "server": {"ingress": {"annotations": SCHEME}},
    },
    "teams": {"pay": {"okta_groups": ["payers", "temps"], "pod_security": "privileged"}},
    "self_managed_node_groups": {
        "own": {"metadata_options": {"http_put_response_hop_limit": 2, "http_tokens": "optional"}}
    },
    "endpoint_public_access": True,
    "endpoint_public_access_cidrs": ["8.8.8.0/24"],
    "eks_security_group_additional_rules": {"web": OPEN},
    "argocd_access": {"cidr_blocks": ["10.9.0.0/16"]},
    "ssh": {"generate_key": True, "cidr_blocks": ["10.8.0.0/16"]},
    "deletion_protection": False,
    "enable_kms_key_rotation": False,
    "efs_backup": True,
    "efs_lifecycle_policy_transition_to_ia": "AFTER_1_DAY",
    "cloudwatch_log_group_retention_in_days": 0,
}
# Each sentence, with … for a generated name, and a sentence for the opposite edit.
BOTH_WAYS = {
    "access": {
        f"Gives {TEAM} the access policy AmazonEKSViewPolicy in the namespace hr.": None,
        f"Gives {TEAM} the Kubernetes group audit.": None,
        "Sets the cluster's authentication mode to API_AND_CONFIG_MAP.": "Sets … mode to API.",
        "Lets the users of https://id.example.com sign in to the cluster.": None,
        "Gives the Group okta:ops the Kubernetes role cluster-admin in the whole cluster.": None,
        "Allows the role … to call s3:PutObject on arn:aws:s3:::a/*.": None,
        "Allows the role … to call s3:GetObject on arn:aws:s3:::b.": None,
        "Allows the role … to call every action except iam:* on *.": None,
        "Attaches …policy/AdministratorAccess to the role ….": "Detaches …AdministratorAccess ….",
        f"Gives the pods of the service account jobs/run the role {TEAM}-jobs.": None,
        f"Allows {TEAM} to call …kms:… on the key ….": None,
        "Allows ec2.amazonaws.com to call sts:AssumeRole on the role …own….": None,
        "Gives everyone who can sign in to Argo CD the role role:readonly.": None,
        "Allows role:dev the action create on the exec */* in Argo CD.": None,
        "Turns off Argo CD's admin account.": "Turns on Argo CD's admin account.",
        "Adds the local Argo CD account ci: apiKey.": "Removes the local Argo CD account ci….",
        "Gives temps the role member in the Argo CD project pay.": None,
        "Sets the Pod Security level of the namespace pay to privileged (…enforce…).": (
            "Sets the Pod Security level of the namespace pay to restricted …."
        ),
        "Lets the pods on …own use their node's role, with a metadata hop limit of 2.": "",
        "Lets the nodes of …own read instance metadata with no token (IMDSv1).": "",
    },
    "network": {
        "Opens the cluster's public endpoint to 8.8.8.0/24.": "Closes … to 8.8.8.0/24.",
        "Allows tcp 80-90 into the security group nodes from every address (0.0.0.0/0).": None,
        "Allows tcp 443 into the security group argocd from 10.9.0.0/16.": None,
        "Allows tcp 22 into the security group nodes from 10.8.0.0/16.": None,
        "Lets the key pair … log in to the nodes of …main over SSH.": None,
        "Sets the load balancer's scheme to internet-facing in server.ingress of ….": (
            "Sets the load balancer's scheme to internal …."
        ),
    },
    "records": {
        "Turns off the cluster's deletion protection.": "Turns on … deletion protection.",
        "Turns off the rotation of the key main-keys/secrets.": "Turns on the rotation of ….",
        "Turns on the file system's backups.": "Turns off the file system's backups.",
        "Makes the file system main-efs move unused files to Infrequent Access after 1 day.": None,
        "Keeps the logs of the log group cluster for ever.": "Keeps … and deletes older logs.",
    },
}


@cache
def after_many_edits():
    return planned(**KEYS | MANY_EDITS)


def has(report, topic, sentence):
    pattern = ".*".join(map(re.escape, sentence.split("…")))
    return any(re.fullmatch(pattern, x.sentence) for x in report.review if x.topic == topic)


@pytest.mark.parametrize("topic", BOTH_WAYS)
def test_each_edit_and_its_opposite_get_a_sentence(topic):
    """An opposite of None starts with "No longer". An empty one goes with its node group."""
    done, undone = (
        compared(deployed(), after_many_edits()),
        compared(after_many_edits(), deployed()),
    )
    assert [each for each in BOTH_WAYS[topic] if not has(done, topic, each)] == []
    opposites = [
        f"No longer {each[0].lower()}{each[1:]}" if opposite is None else opposite
        for each, opposite in BOTH_WAYS[topic].items()
    ]
    assert [each for each in opposites if each and not has(undone, topic, each)] == []
    assert not [each for each in sentences(done) if "s3:GetObject on arn:aws:s3:::a/*" in each]


@pytest.mark.parametrize(
    ("kind", "path", "value", "sentence"),
    [
        ("BucketPublicAccessBlock", "blockPublicPolicy", False, "Turns off the public access"),
        ("BucketVersioning", "versioningConfiguration.status", "Suspended", "Turns off the vers"),
        ("BucketPolicy", "policy", "{}", "No longer bars anyone from calling s3:*"),
        ("QueuePolicy", "policy", "{}", "No longer allows events.amazonaws.com"),
        ("FileSystemPolicy", "policy", "not JSON", "Changes the policy of the file system"),
        ("EC2NodeClass", "spec.metadataOptions.httpPutResponseHopLimit", 3, "Lets the pods on"),
        ("MountTarget", "securityGroups", ["sg-1"], "Adds sg-1 to the security groups of"),
    ],
)
def test_a_change_that_a_transformation_makes_gets_a_sentence(kind, path, value, sentence):
    resource = deployed().all(kind)[0]
    found = said(step(resource, changed(resource, path, value)))
    assert [each for each in found if each.startswith(sentence)], found


def test_a_buckets_lifecycle_and_encryption_are_put_in_words():
    plan = deployed()
    logs, main = (plan.one("Bucket", each).inputs["bucket"] for each in ("logs", "main"))
    lifecycle = plan.one("BucketLifecycleConfiguration", "logs")
    assert said(step(lifecycle, changed(lifecycle, "rules", []))) == [
        f"No longer makes the bucket {logs} abort unfinished uploads after 7 days, delete objects "
        "after 365 days, delete old versions after 30 days, move objects to DEEP_ARCHIVE after "
        "180 days and move objects to STANDARD_IA after 60 days."
    ]
    kept = {"noncurrentVersionExpiration": {"noncurrentDays": 1, "newerNoncurrentVersions": 2}}
    more = [*lifecycle.inputs["rules"], {"status": "Enabled", "filter": {"prefix": "s3/"}} | kept]
    assert said(step(lifecycle, changed(lifecycle, "rules", more))) == [
        f"Makes the bucket {logs} delete old versions after 1 day (newer noncurrent versions: 2), "
        "only for (prefix: s3/)."
    ]

    encryption = plan.one("BucketServerSideEncryptionConfiguration", "main")
    weaker = [{"applyServerSideEncryptionByDefault": {"sseAlgorithm": "AES256"}}]
    key = plan.one("Key", "s3").outputs["arn"]
    assert said(step(encryption, changed(encryption, "rules", weaker))) == [
        f"Makes the bucket {main} encrypt new objects with S3's own keys.",
        f"No longer makes the bucket {main} encrypt new objects with the key {key} (aws:kms).",
    ]


def test_no_sentence_holds_json():
    group = deployed().all("SecurityGroup")[0]
    rule = {"protocol": "tcp", "fromPort": 22, "cidrBlocks": ["10.0.0.0/8", "10.1.0.0/16"]}
    (inline,) = said(step(group, changed(group, "ingress", [rule | {"self": None}])))
    assert inline.startswith("Adds (cidr blocks: 10.0.0.0/8 and 10.1.0.0/16, from port: 22, pro")
    created = compared(Plan(), after_many_edits())
    assert [each for each in sentences(created) if '{"' in each] == []
    assert has(created, "access", "Bars the Argo CD project pay from deploying *.k8s.aws/*, …")


def test_a_flow_log_gets_a_sentence_when_it_starts_and_when_it_ends():
    off, on = (
        planned(**BARE, create_vpc=True, vpc_options={"flow_logs": each}) for each in (False, True)
    )
    log = "the flow log …-vpc/flow-logs of ALL traffic, to arn:aws:logs:…flow-logs…."
    assert has(compared(off, on), "records", f"Turns on {log}")
    assert has(compared(on, off), "records", f"Turns off {log}")


@pytest.mark.parametrize(
    ("addon", "values", "sentence"),
    [
        (OBSERVABILITY, {"containerLogs": {"enabled": False}}, "Turns off the container logs."),
        (
            VPC_CNI,
            {"enableNetworkPolicy": "false"},
            "Turns off the enforcement of network policies.",
        ),
    ],
)
def test_an_addons_switch_for_logs_or_network_policies_gets_a_sentence(addon, values, sentence):
    resource = deployed().one("Addon", addon)
    on = changed(resource, "configurationValues", '{"enableNetworkPolicy": "true"}')
    assert said(step(on, changed(resource, "configurationValues", json.dumps(values)))) == [
        sentence
    ]


def test_a_secret_policy_is_named_and_not_shown():
    release = deployed().one("Release", "argo-cd")
    hidden = changed(release, ("values", "configs", "rbac", "policy.csv"), "[secret]")
    report = report_of("dev", [step(release, hidden)])
    assert sentences(report) == [
        "Changes Argo CD's RBAC policy, which cannot be shown because a value is secret."
    ], "and it does not claim that the admins lose their role"


@pytest.mark.parametrize("path", ["values", "values.configs", "values.configs.rbac"])
def test_only_the_engines_diff_tells_that_a_secret_changed(path):
    release = changed(deployed().one("Release", "argo-cd"), path, "[secret]")
    (sentence,) = said(step(release, release, ['values.configs.rbac["policy.canary.csv"]']))
    assert sentence.startswith("Changes Argo CD's RBAC policy, which cannot be shown")
    assert said(step(release, release, ["values.server.replicas"])) == []
    vague = said(step(release, release, ["values"]))
    assert [each for each in vague if each.startswith("May change Argo CD's RBAC policy")]


def test_a_credential_that_is_not_marked_as_secret_stays_out():
    release = deployed().one("Release", "argo-cd")
    oidc = "issuer: https://me:canary@id.example.com\nclientSecret: canary\n"
    after = changed(release, ("values", "configs", "cm", "oidc.config"), oidc)
    after = changed(after, "values.configs.secret.githubSecret", "canary")
    report = report_of("dev", [step(release, after)])
    assert "Lets the users of https://id.example.com sign in to Argo CD." in sentences(report)
    assert "Changes Argo CD's passwords and keys. The values are not shown." in sentences(report)
    assert "canary" not in repr(report)


def test_one_secret_principal_does_not_pass_for_another():
    first = changed(deployed().one("AccessPolicyAssociation"), "principalArn", "[secret]")
    second = type(first)(**vars(first) | {"urn": f"{first.urn}-2"})
    gives, takes = said(step(first, None), step(None, second))
    assert gives.startswith("Gives [secret] the access policy")
    assert takes.startswith("No longer gives [secret] the access policy")


def test_the_wiring_of_a_new_role_does_not_bury_its_rights():
    first, *rest = sentences(edited(pod_identities=KEYS["pod_identities"] | {"a": GREEDY}))
    assert first.endswith("to call * on *.")
    assert "sts:AssumeRole" in rest[-1]


def test_a_retained_resource_keeps_its_rights():
    association = deployed().one("AccessPolicyAssociation")
    assert said(step(association, None))
    assert said(step(association, None, retained=True)) == []


def test_a_retained_store_is_not_said_to_be_deleted():
    bucket = deployed().one("Bucket", "main")
    assert said(step(bucket, None)) == ["Deletes the bucket main-buckets/main."]
    (change,) = report_of("dev", [step(bucket, None, retained=True)]).changes
    assert change.meaning == "Removes Bucket main-buckets/main from the stack, but retains it."


def places(value, path=()):
    for key, each in value.items() if isinstance(value, dict) else ():
        yield (*path, key)
        yield from places(each, (*path, key))


@pytest.mark.parametrize("mark", ["[secret]", "[unknown]"])
def test_any_input_that_is_read_may_be_hidden_and_still_gets_a_sentence(mark):
    samples = {each.type: each for each in after_many_edits().resources if each.type in READERS}
    silent = []
    for resource in samples.values():
        readers = [
            x
            for x in READERS[resource.type]
            if x.applies(Side(steps_of([step(None, resource)])[0], resource.inputs))
        ]
        read = [split(path) for reader in readers for path in reader.paths]
        for place in places(resource.inputs):
            hidden = changed(resource, place, mark)
            if hidden.inputs == resource.inputs:
                continue
            found = said(step(resource, hidden))
            assert UNKNOWN_SIGNATURE not in str(found)
            if not found and any(path[: len(place)] == place for path in read):
                silent.append((resource.kind, place))
    assert silent == []


def test_a_first_deployment_gives_the_users_choices_and_counts_the_wiring():
    admins = {
        "eks_access_entries": {"pay": {"principal_arn": TEAM, "policy_associations": {"a": ADMIN}}}
    }
    report = compared(Plan(), planned(**KEYS | admins))
    first = as_text(shown(report)).partition("Other changes")[0]
    assert len(first.splitlines()) < 40 < len(report.review)
    for wanted in ("a cluster admin", "s3:GetObject", "admins the role role:admin", "audit"):
        assert wanted in first
    assert "more, routine for a new cluster" in first
    assert "sts:AssumeRole" not in first
    assert not any(item.routine for item in compared(deployed(), after_many_edits()).review)


def test_the_users_text_stays_text():
    group = "a|b <img src=x> [c](d) `e` *f* {0} @team\n# h\x1b[2J"
    entry = deployed().one("AccessEntry", "payer")
    result = shown(report_of("dev", [step(entry, changed(entry, "kubernetesGroups", [group]))]))
    html = MarkdownIt().render(as_markdown(result))
    assert "&lt;img src=x&gt; [c](d) `e` *f* {0}" in html
    assert not [tag for tag in ("<img", "<a ", "<em>", "<h1>", "\x1b", "@team") if tag in html]
    assert "@team # h [2J." in as_text(result)


_SDKS = {"aws": "pulumi_aws", "k8s": "pulumi_kubernetes", "tls": "pulumi_tls"}


@cache
def declared():
    """The source of each class of resource that a component names, by type."""
    found = {}
    for file in (ROOT / "energon/components").rglob("*.py"):
        text = file.read_text()
        for node in ast.walk(ast.parse(text)):
            name = ast.unparse(node) if isinstance(node, ast.Attribute) else ""
            if parts := re.fullmatch(r"(aws|k8s|tls)((?:\.[a-z0-9_]+)*)\.([A-Z]\w+)", name):
                sdk, module, kind = parts.groups()
                declare = getattr(
                    resolve_name(f"{_SDKS[sdk]}{module}:{kind}"), "_internal_init", None
                )
                source = inspect.getsource(declare) if declare else ""
                for type_ in re.findall(r"__init__\(\s*'(\w+:[\w./]+:\w+)'", source):
                    found[type_] = source
        for api, kind in re.findall(r'"([\w.]+/v\w+)",\s*"([A-Z]\w+)"', text):
            found[f"kubernetes:{api}:{kind}"] = ""
    return found


def test_every_type_that_the_components_declare_is_read_or_has_no_bearing():
    plan = after_many_edits()
    in_a_plan = {each.type for each in plan.resources if not each.is_component}
    types = {each for each in {*declared(), *in_a_plan} if not each.startswith("pulumi:")}
    assert {"aws:kms/grant:Grant", "kubernetes:argoproj.io/v1alpha1:Application"} <= types
    assert types - READERS.keys() - NO_BEARING == set()
    assert not READERS.keys() & NO_BEARING


def test_each_input_that_is_read_is_one_that_the_provider_has():
    missing = [
        (type_, path)
        for type_, source in declared().items()
        for reader in READERS.get(type_, ())
        for path in reader.paths
        if source
        and split(path)[0].lower() not in re.findall(r'\["(\w+)"\]', source.replace("_", ""))
    ]
    assert missing == []
