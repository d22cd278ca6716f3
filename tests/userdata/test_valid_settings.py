"""The checks of node settings raise no false alarm."""

from pathlib import Path

import pytest
import tomli_w

from energon.config.framework.schemas import table
from energon.userdata import Part
from energon.userdata.boot import ARGS, PRE_PARTS
from tests.userdata.nodes import (
    CLUSTER,
    NODE_CONFIG,
    config_part,
    findings,
    nodeadm_schema,
    template,
)

FAMILIES = {"al2": "AL2", "al2023": "AL2023", "bottlerocket": "Bottlerocket", "windows": "Windows"}
VALUES = {
    "array": [],
    "base64": "aGk=",
    "boolean": True,
    "duration": "1m30s",
    "integer": 5,
    "label": "a-b",
    "number": 0.5,
    "object": {"a": "b"},
    "quantity": "250Mi",
    "string": "a",
    "threshold": "7.5%",
}
OWN = {
    "name": CLUSTER.name,
    "apiServerEndpoint": CLUSTER.url,
    "certificateAuthority": CLUSTER.certificate_authority,
}


def example(shape):
    if not isinstance(shape, dict):
        return shape[0] if isinstance(shape, list) else VALUES[shape.split("|")[0]]
    if "[]" in shape:
        return [example(shape["[]"])]
    return {key.replace("*", "a"): example(each) for key, each in shape.items() if key != "!"}


def test_every_bottlerocket_setting():
    settings = example(table("bottlerocket")["settings"])
    kubernetes = settings["kubernetes"]
    for key in ("bootstrap-token", "hostname-override", "provider-id"):
        del kubernetes[key]
    kubernetes |= zip(
        ("cluster-name", "api-server", "cluster-certificate"), OWN.values(), strict=True
    )
    kubernetes |= {"standalone-mode": False, "node-taints": {"a": ["b:NoSchedule"]}}
    kubernetes |= {"allowed-unsafe-sysctls": ["net.*"], "reserved-cpus": "0"}
    kubernetes |= {"image-gc-high-threshold-percent": 6, "image-maximum-gc-age": "1h"}
    toml = tomli_w.dumps({"settings": settings})
    assert findings("Bottlerocket", {"live": CLUSTER}, **{ARGS: toml}) == []


def test_every_kubelet_setting():
    config = example(table("kubelet")["config"])
    del config["providerID"]
    config["featureGates"] = {"MemoryQoS": True}
    config["registerWithTaints"] = [{"key": "a", "effect": "NoSchedule"}]
    config |= {"allowedUnsafeSysctls": ["net.*"], "enforceNodeAllocatable": ["pods"]}
    config |= {"cpuCFSQuotaPeriod": "5ms", "hairpinMode": "none", "podLogsDir": "/logs"}
    config |= {"imageGCHighThresholdPercent": 6, "imageMaximumGCAge": "1h"}
    config |= {"reservedSystemCPUs": "", "serializeImagePulls": False}
    config["shutdownGracePeriodByPodPriority"] = []
    parts = [config_part(kubelet={"config": config})]
    assert findings("AL2023", {"minor": 37}, **{PRE_PARTS: parts}) == []


def test_every_key_of_nodeadms_crd():
    def from_crd(schema):
        if "properties" in schema:
            return {key: from_crd(each) for key, each in schema["properties"].items()}
        if "items" in schema:
            return [from_crd(schema["items"])]
        return schema.get("enum", [{} if schema["type"] == "object" else VALUES[schema["type"]]])[0]

    spec = from_crd(nodeadm_schema())["spec"]
    spec["cluster"] |= OWN | {"enableOutpost": False}
    spec["kubelet"]["flags"], spec["containerd"]["config"] = ["--v=2"], "version = 2"
    assert findings("AL2023", {"live": CLUSTER}, **{PRE_PARTS: [config_part(**spec)]}) == []


def test_every_kubelet_flag():
    by_type = {"bool": "true", "duration": "1m", "ip": "::1", "mapStringString": "memory=1Gi"}
    by_name = {
        "allowed-unsafe-sysctls": "net.*,kernel.msg*",
        "cloud-provider": "external",
        "container-log-max-files": "2",
        "cpu-cfs-quota-period": "5ms",
        "enforce-node-allocatable": "pods",
        "eviction-hard": "memory.available<5%,nodefs.available<1Gi",
        "eviction-minimum-reclaim": "memory.available=0Mi",
        "eviction-soft": "memory.available<1Gi",
        "eviction-soft-grace-period": "memory.available=1m30s",
        "feature-gates": "MemoryQoS=true",
        "hairpin-mode": "none",
        "image-gc-high-threshold": "2",
        "kubeconfig": "/var/lib/kubelet/kubeconfig",
        "manifest-url-header": "a:b",
        "node-labels": "topology.kubernetes.io/zone=a,node.kubernetes.io/lifecycle=spot,bare",
        "register-with-taints": "a=b:NoSchedule",
        "reserved-cpus": "",
        "reserved-memory": "0:memory=1Gi,hugepages-1M=2Gi;1:memory=2Gi",
        "vmodule": "kubelet*=4,pleg=2",
    }
    flags = []
    for name, flag in table("kubelet")["flags"].items():
        shape = table("kubelet")["config"].get(flag.get("setting"))
        value = shape[0] if isinstance(shape, list) else by_type.get(flag["type"], "1")
        is_identity = name in ("bootstrap-kubeconfig", "hostname-override", "provider-id")
        if not is_identity and flag.get("removed", 99) > 32:
            flags.append(f"--{name}={by_name.get(name, value)}")
    inputs = {ARGS: f"-KubeletExtraArgs '{' '.join(flags)}'"}
    assert findings("Windows", {"minor": 32}, **inputs) == []


@pytest.mark.parametrize(
    "flags",
    [["-v=2", "-v2", "-v", "2"], ["--oom-score-adj -999"], ['--node-labels="a=b"', "--max_pods=9"]],
)
def test_every_spelling_of_a_flag(flags):
    assert findings("AL2023", **{PRE_PARTS: [config_part(kubelet={"flags": flags})]}) == []


def test_what_go_reads_differently_from_python():
    text = config_part().content.replace("spec: {}", "spec:") + (
        "  instance: {environment: {default: {1: 2026-01-01}}, localStorage: {strategy: raid0}}\n"
        "  kubelet: {config: {evictionHard: null, cpuManagerPolicy: ''}}\n"
    )
    assert findings("AL2023", **{PRE_PARTS: [Part(NODE_CONFIG, text)]}) == []


def test_a_grace_period_may_come_from_another_setting():
    part = config_part(kubelet={"config": {"evictionSoft": {"memory.available": "1Gi"}}})
    flag = "--eviction-soft-grace-period=memory.available=1m"
    assert findings("AL2023", **{PRE_PARTS: [part], ARGS: flag}) == []


@pytest.mark.parametrize(
    "call",
    [
        '"$NAME" --b64-cluster-ca $CA --apiserver-endpoint "$(cat /url)"',
        'demo --kubelet-extra-args "--max-pods=$PODS --provider-id=$ID $MORE x" | tee /log',
        "--use-max-pods false ${cluster_name}; echo done",
    ],
)
def test_what_only_the_shell_knows_is_left_alone(call):
    assert findings("AL2", template=f"#!/bin/bash\n/etc/eks/bootstrap.sh {call}\n") == []


@pytest.mark.parametrize("family", FAMILIES.values())
def test_a_template_may_write_the_clusters_own_values(family):
    assert findings(family, template=template(family)) == []


@pytest.mark.parametrize(
    "golden", sorted((Path(__file__).parent / "golden").iterdir()), ids=lambda path: path.stem
)
def test_all_that_energon_renders(golden):
    if text := golden.read_text().replace("${", "$${").replace("%{", "%%{"):
        family = FAMILIES[golden.name.partition("-")[0]]
        assert findings(family, {"live": CLUSTER}, template=text) == []
