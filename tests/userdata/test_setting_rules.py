"""Settings that are well formed, but conflict with each other, the image or an add-on."""

import pytest

from energon.userdata import Part
from energon.userdata.boot import ARGS, POST, POST_PARTS, PRE, PRE_PARTS, TEMPLATE
from tests.userdata.nodes import config_part, findings
from tests.userdata.test_setting_faults import SECRET, only, places

NO_CGROUPS = {"kubeReservedCgroup": "", "systemReservedCgroup": ""}
RAID = config_part(instance={"localStorage": {"strategy": "RAID0"}})
ECR = "https://123456789012.dkr.ecr.us-east-1.amazonaws.com/v2/hub"
MIRRORS = f'[settings.container-registry.mirrors]\n"quay.io" = ["{ECR}"]\n'


def kubelet(**config):
    return {PRE_PARTS: [config_part(kubelet={"config": config})]}


@pytest.mark.parametrize(
    ("flag", "words"),
    [
        (f"--allowed-unsafe-sysctls=net.core.somaxconn,vm.{SECRET}", "each pod has to itself"),
        ("--image-gc-high-threshold=70", "the image's imageGCLowThresholdPercent"),
        ("--image-gc-high-threshold=101", "from 0 to 100"),
        ("--container-log-max-files=1", "2 or more"),
        ("--cpu-cfs-quota-period=1m", "from 1ms to 1s"),
        ("--enforce-node-allocatable=pod", "only pods"),
    ],
)
def test_a_rule_holds_wherever_the_flag_is_given(flag, words):
    for family, setting, inputs in places(flag):
        only(findings(family, **inputs), "refuse", setting, words)


@pytest.mark.parametrize(
    ("config", "kind", "words"),
    [
        ({"reservedSystemCPUs": "0", "kubeReservedCgroup": ""}, "refuse", "systemReservedCgroup"),
        ({"serializeImagePulls": True, "maxParallelImagePulls": 2}, "refuse", "one of the two"),
        ({"imageMaximumGCAge": "90s"}, "refuse", "imageMinimumGCAge"),
        ({"cgroupsPerQOS": False}, "refuse", "enforceNodeAllocatable"),
        (NO_CGROUPS | {"enforceNodeAllocatable": ["kube-reserved"]}, "refuse", "Name a cgroup"),
        ({"shutdownGracePeriod": "20s"}, "advise", "the image's shutdownGracePeriodCriticalPods"),
    ],
)
def test_settings_that_conflict(config, kind, words):
    only(findings("AL2023", **kubelet(**config)), kind, PRE_PARTS, words)


@pytest.mark.parametrize(
    ("toml", "kind", "words"),
    [
        ('allowed-unsafe-sysctls = ["kernel.*"]', "refuse", "each pod has to itself"),
        ('image-gc-low-threshold-percent = "90"', "refuse", "imageGCHighThresholdPercent"),
        ('shutdown-grace-period-for-critical-pods = "1m"', "refuse", "Set both"),
        ('[settings.kernel]\nlockdown = "confidentiality"', "refuse", "NVIDIA driver"),
        (MIRRORS, "warn", "skip the mirror"),
    ],
)
def test_bottlerocket(toml, kind, words):
    only(findings("Bottlerocket", {"is_stock_nvidia": True}, **{ARGS: toml}), kind, ARGS, words)


def test_the_images_defaults_are_in_doubt_on_a_custom_image_or_after_an_edit():
    inputs, edit = (
        {ARGS: "--reserved-cpus=0"},
        "sed -i /Cgroup/d /etc/kubernetes/kubelet/config.json",
    )
    only(findings("AL2023", {"is_stock": False}, **inputs), "advise", ARGS, "conflicts")
    only(findings("AL2023", **inputs, **{PRE: edit}), "advise", ARGS, "conflicts")


@pytest.mark.parametrize(
    ("family", "setting", "inputs", "words"),
    [
        ("AL2023", POST, {POST: "sed -i s/a/b/ /etc/eks/bootstrap.sh"}, "AL2's bootstrap"),
        ("AL2023", TEMPLATE, {"template": "#!/bin/sh\nexport LOCAL_DISKS=raid0"}, "LOCAL_DISKS"),
        ("AL2023", PRE, {PRE: RAID.content}, "runs as a script"),
        ("AL2023", PRE, {PRE: "[settings.kubernetes]\nmax-pods = 9"}, "Bottlerocket's"),
        ("AL2", PRE, {PRE: "nodeadm init -c file:///config"}, "AL2023's bootstrap"),
        ("Windows", PRE, {PRE: "/etc/eks/bootstrap.sh demo"}, "AL2's bootstrap"),
        ("AL2", PRE, {PRE: "cd /mnt/k8s-disks/0", ARGS: "--local-disks raid0"}, "runs before"),
        (
            "AL2023",
            POST_PARTS,
            {POST_PARTS: [RAID, Part("text/x-shellscript", "#!/bin/sh\ncd /mnt/k8s-disks/0")]},
            "runs before",
        ),
    ],
)
def test_a_script_that_expects_what_the_node_lacks(family, setting, inputs, words):
    only(findings(family, **inputs), "warn", setting, words)


@pytest.mark.parametrize("family", ["AL2", "AL2023"])
@pytest.mark.parametrize("setting", [PRE, POST])
@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("\n#!/usr/bin/python3\nprint(1)\n", "before its #! line"),
        ("#cloud-config\npackages: [jq]\n", "holds cloud-config"),
    ],
)
def test_a_script_that_linux_would_not_run_as_written(family, setting, script, words):
    only(findings(family, **{setting: script}), "warn", setting, words)


@pytest.mark.parametrize(
    ("family", "inputs"),
    [
        ("AL2023", {PRE: "\n  #!/bin/bash\ndate"}),
        ("AL2023", {PRE_PARTS: [Part("text/cloud-config", "#cloud-config\npackages: []\n")]}),
        ("AL2023", kubelet(allowedUnsafeSysctls=["kernel.shm*", "fs.mqueue.*", "net/ipv4/x"])),
        ("AL2023", kubelet(imageGCLowThresholdPercent=50) | {ARGS: "--image-gc-high-threshold=70"}),
        ("AL2023", kubelet(imageGCHighThresholdPercent=5) | {ARGS: "--image-gc-high-threshold=90"}),
        ("AL2023", kubelet(**NO_CGROUPS, reservedSystemCPUs="0-1,4")),
        ("AL2023", kubelet(**dict.fromkeys(NO_CGROUPS), reservedSystemCPUs="0")),
        ("AL2023", kubelet(shutdownGracePeriodCriticalPods="1m30s")),
        ("AL2", {ARGS: "--kubelet-extra-args --reserved-cpus=0"}),
        ("Bottlerocket", {ARGS: 'reserved-cpus = "0"'}),
        (
            "Bottlerocket",
            {ARGS: MIRRORS + '[[settings.container-registry.credentials]]\nauth = ""'},
        ),
        ("AL2", {PRE: "export USE_MAX_PODS=false"}),
        ("AL2023", {PRE: "# was /etc/eks/bootstrap.sh\nLOCAL_DISKS=$(lsblk)\necho $LOCAL_DISKS"}),
        ("AL2023", {PRE_PARTS: [RAID], POST: "mkdir /mnt/k8s-disks/0/cache"}),
        ("AL2023", {PRE_PARTS: [RAID], PRE: "ln -s /mnt/k8s-disks/0 /scratch"}),
        ("AL2023", {PRE_PARTS: [RAID], PRE: "setup-local-disks raid0\ncd /mnt/k8s-disks/0"}),
    ],
)
def test_sound_neighbours(family, inputs):
    assert findings(family, **inputs) == []


def test_lockdown_is_sound_without_nvidia():
    toml = '[settings.kernel]\nlockdown = "integrity"'
    assert findings("Bottlerocket", **{ARGS: toml}) == []
