import pytest

from energon.userdata import Boot, Part, UserDataError, needs_own_bootstrap, render
from energon.userdata.boot import ARGS, POST, PRE, PRE_PARTS, TEMPLATE
from tests.userdata.nodes import (
    CLUSTER,
    NODE_CONFIG,
    SCHEDULING,
    SHELL,
    config_part,
    joined,
    template,
)

SCRIPT = Part(SHELL, "date", "run.sh")

REFUSED = [
    ("Bottlerocket", PRE, "date", ARGS),
    ("Bottlerocket", POST, "date", ARGS),
    ("Bottlerocket", PRE_PARTS, [SCRIPT], ARGS),
    ("Bottlerocket", ARGS, "[settings.kernel\nlockdown = integrity", "line 1"),
    ("Bottlerocket", ARGS, "[settings]\nmotd = [", "line 2"),
    ("Bottlerocket", ARGS, "[kernel]\na = 1", "[settings.kernel]"),
    ("Bottlerocket", ARGS, "node-labels = 'a=b'", "[settings.kubernetes.node-labels]"),
    ("AL2", PRE_PARTS, [SCRIPT], PRE),
    ("AL2", PRE, "date\nexit 0\n", "never join"),
    ("AL2", ARGS, "--max-pods=20", "--kubelet-extra-args"),
    ("AL2", ARGS, "--kubelet-extra-args", "needs a value"),
    ("AL2", ARGS, "--kubelet-extra-args '--v=2", "not valid shell"),
    ("AL2", ARGS, '--kubelet-extra-args "--node-labels=zone=$ZONE"', TEMPLATE),
    ("AL2", ARGS, "--enable-docker-bridge true", "--containerd-config-file"),
    ("AL2023", ARGS, "--use-max-pods false", "--use-max-pods"),
    ("AL2023", ARGS, "--local-disks raid0", PRE_PARTS),
    ("AL2023", ARGS, "--max-pods=many", "whole number"),
    ("AL2023", ARGS, "max-pods=20", "not a kubelet flag"),
    ("AL2023", ARGS, "--node-labels='a=b, c=d'", "space"),
    ("AL2023", PRE_PARTS, [Part(NODE_CONFIG, "spec:\n  a: [\nb")], "line 3"),
    ("AL2023", PRE_PARTS, [Part(NODE_CONFIG, "spec: {}")], "apiVersion"),
    ("AL2023", PRE_PARTS, [config_part(kubelet={"flags": "--v=2"})], "spec.kubelet.flags"),
    ("AL2023", PRE_PARTS, [Part("text/plain", "date")], "content_type"),
    ("AL2023", PRE_PARTS, [Part(SHELL, "date", "a\nb")], "one line"),
    ("AL2023", PRE_PARTS, [SCRIPT, SCRIPT], "run.sh"),
    ("Windows", "cloudinit_post_nodeadm", [SCRIPT], POST),
    ("Windows", PRE, "dir\n</PowerShell>\ndir", "</PowerShell>"),
    ("Windows", PRE, "dir\nExit 0", "never join"),
    ("Windows", ARGS, "--max-pods=20", "-KubeletExtraArgs"),
    ("Windows", ARGS, "-KubeletExtraArgs '--v=2", "never closed"),
    ("Windows", ARGS, "-DNSClusterIP", "needs a value"),
]
REFUSED_TOGETHER = [
    ("AL2", {"template": "date", PRE: "date"}, PRE, "${pre_bootstrap_user_data}"),
    ("AL2", {"template": f"a%{{ if false }}${{{POST}}}%{{ endif }}", POST: "a"}, POST, TEMPLATE),
    ("AL2", {"template": "date", **SCHEDULING}, "labels", "${bootstrap_extra_args}"),
    ("AL2", {"template": "date", "max_pods": 9}, TEMPLATE, "limit on pods"),
    ("AL2", {"template": f"x --kubelet-extra-args y ${{{ARGS}}}", **SCHEDULING}, TEMPLATE, ARGS),
    ("AL2", {"template": "a\n${region}"}, TEMPLATE, "region"),
    ("AL2", {"template": "%{ for n in range(99) }${1e999}%{ endfor }"}, TEMPLATE, "over 64 KB"),
    ("AL2023", {"template": "- a\n" * 5000}, TEMPLATE, "over 16 KB"),
    ("AL2023", {"template": "[" * 900}, TEMPLATE, "not valid YAML"),
    ("Bottlerocket", {"template": "a = " + "[" * 5000}, TEMPLATE, "nested too deeply"),
    ("Bottlerocket", {"template": "a." * 900 + "a = 1"}, TEMPLATE, "nested too deeply"),
    ("AL2", {"template": ""}, TEMPLATE, "no text"),
    ("AL2023", {"template": template("AL2023"), ARGS: "--v=2"}, ARGS, TEMPLATE),
    ("AL2023", {"template": "Content-Type: multipart/mixed; boundary=a\n\nb"}, TEMPLATE, "MIME"),
    ("AL2023", {ARGS: "--node-labels=example.com/team=web", **SCHEDULING}, "labels", "web"),
    (
        "AL2023",
        {ARGS: "--register-with-taints=dedicated:NoSchedule", **SCHEDULING},
        "taints",
        "two",
    ),
    ("Bottlerocket", {"template": "[settings"}, TEMPLATE, "line 1"),
    ("Bottlerocket", {"template": "[settings]", ARGS: "max-pods = 9"}, ARGS, TEMPLATE),
    ("Windows", {"template": "dir", "taints": SCHEDULING["taints"]}, "taints", ARGS),
]


@pytest.mark.parametrize(
    ("family", "inputs", "setting", "named"),
    [(family, {key: value}, key, named) for family, key, value, named in REFUSED]
    + REFUSED_TOGETHER,
)
def test_an_input_that_cannot_take_effect_is_refused_by_name(family, inputs, setting, named):
    with pytest.raises(UserDataError) as caught:
        joined(family, **inputs)
    assert caught.value.setting == setting
    assert named in str(caught.value)


@pytest.mark.parametrize(
    ("family", "inputs"),
    [
        ("AL2", {ARGS: "--kubelet-extra-args --max-pods=20"}),
        ("AL2", {POST: "date"}),
        ("AL2", {"max_pods": 20}),
        ("AL2", {"template": "#!/bin/bash\n/etc/eks/bootstrap.sh ${cluster_name}"}),
        ("AL2023", {ARGS: "--register-with-taints=a=b:NoSchedule"}),
        ("AL2023", {"template": "%{ if enable_bootstrap_user_data }#!/bin/sh%{ endif }"}),
        ("Bottlerocket", {ARGS: '[settings.pki."corp.example"]\ntrusted = true'}),
        ("Windows", {ARGS: "-KubeletExtraArgs --v=2"}),
        ("Windows", {POST: "dir"}),
        ("Windows", {"template": "& $script -EKSClusterName ${cluster_name}"}),
    ],
)
def test_what_the_bootstrap_of_eks_would_lose_needs_our_own(family, inputs):
    boot = Boot(family, False, **inputs)
    assert needs_own_bootstrap(boot)
    with pytest.raises(UserDataError):
        render(boot, CLUSTER)
    assert "demo" in joined(family, **inputs)


@pytest.mark.parametrize(
    ("family", "inputs"),
    [
        ("AL2", {PRE: "sed -i s/a/b/ /etc/eks/bootstrap.sh"}),
        ("AL2023", {ARGS: "--node-labels=a=b", POST: "date", "max_pods": 20}),
        ("Bottlerocket", {ARGS: 'settings.kubernetes.node-labels."a.b/c" = "d"', "max_pods": 20}),
    ],
)
def test_other_additions_leave_the_bootstrap_to_eks(family, inputs):
    boot = Boot(family, False, **inputs)
    assert not needs_own_bootstrap(boot)
    assert CLUSTER.url not in render(boot, CLUSTER)


def test_a_broken_input_is_left_for_render_to_report():
    boot = Boot("Bottlerocket", False, bootstrap_extra_args="[")
    assert not needs_own_bootstrap(boot)
    with pytest.raises(UserDataError, match="TOML"):
        render(boot, CLUSTER)
