"""Every OS, kind of group and form. `UPDATE_GOLDEN=1` rewrites the files."""

import os
import subprocess
import tomllib
from dataclasses import replace
from itertools import product
from pathlib import Path

import jsonschema
import pytest
import yaml

from energon.userdata import Boot, Part, needs_own_bootstrap, render
from tests.helpers import mime_parts
from tests.userdata.nodes import (
    CLUSTER,
    NODE_CONFIG,
    SCHEDULING,
    SHELL,
    config_part,
    node_configs,
    nodeadm_schema,
    powershell,
    shellcheck,
    template,
)

ADDITIONS = {
    "AL2": {"pre_bootstrap_user_data": "echo before"},
    "AL2023": {
        "cloudinit_pre_nodeadm": [config_part(kubelet={"config": {"shutdownGracePeriod": "30s"}})],
        "cloudinit_post_nodeadm": [Part("text/cloud-config", "packages: [jq]\n", "tools.cfg")],
    },
    "Bottlerocket": {"bootstrap_extra_args": '[settings.kernel]\nlockdown = "integrity"'},
    "Windows": {"pre_bootstrap_user_data": "Write-Host before"},
}
MORE = {
    "AL2": {
        "post_bootstrap_user_data": "echo after",
        "bootstrap_extra_args": "--local-disks raid0 --kubelet-extra-args '--node-labels=a=b'",
    },
    "AL2023": {
        "pre_bootstrap_user_data": "echo before",
        "post_bootstrap_user_data": "echo after",
        "bootstrap_extra_args": "--node-labels=a=b --v 3",
    },
    "Bottlerocket": {"bootstrap_extra_args": '[settings.kubernetes.node-labels]\na = "b"'},
    "Windows": {
        "post_bootstrap_user_data": "Write-Host after",
        "bootstrap_extra_args": "-KubeletExtraArgs '--node-labels=a=b'",
    },
}
CASES = list(
    product(ADDITIONS, ("managed", "self-managed"), ("nothing", "additions", "custom", "template"))
)


def cases(*families):
    return pytest.mark.parametrize("case", [c for c in CASES if c[0] in families], ids="-".join)


def rendered(family, kind, form):
    inputs = {
        "nothing": {},
        "additions": ADDITIONS[family],
        "custom": ADDITIONS[family] | MORE[family] | {"hardened": True, "max_pods": 58},
        "template": ADDITIONS[family] | {"template": template(family)},
    }[form]
    boot = Boot(family, kind == "self-managed" or form == "custom", **inputs)
    if boot.joins_itself:
        group = {"eks.amazonaws.com/nodegroup": "work"} if kind == "managed" else {}
        boot = replace(boot, labels=SCHEDULING["labels"] | group, taints=SCHEDULING["taints"])
    else:
        assert not needs_own_bootstrap(boot)
    return render(boot, CLUSTER)


@cases(*ADDITIONS)
def test_user_data_is_the_golden_file(case):
    golden = Path(__file__).parent / "golden" / f"{'-'.join(case).lower()}.txt"
    if os.environ.get("UPDATE_GOLDEN"):
        golden.write_text(rendered(*case))
    assert rendered(*case) == golden.read_text()
    assert (rendered(*case) == "") == (case[1:] == ("managed", "nothing"))


def with_text(*families):
    chosen = [c for c in CASES if c[0] in families and c[1:] != ("managed", "nothing")]
    return pytest.mark.parametrize("case", chosen, ids="-".join)


@with_text("AL2", "AL2023")
def test_linux_gets_mime_whose_scripts_pass_bash_and_shellcheck(case):
    for kind, body in mime_parts(rendered(*case)):
        if kind == SHELL:
            subprocess.run(["bash", "-n"], input=body, text=True, check=True)
            shellcheck(body)
        else:
            assert kind in (NODE_CONFIG, "text/cloud-config")
            assert isinstance(yaml.safe_load(body), dict)


def strict(schema):
    """As Kubernetes reads a CRD: unknown fields are lost, and a raw field takes any value."""
    if schema.get("x-kubernetes-preserve-unknown-fields"):
        return {}
    if "properties" in schema:
        fields = {name: strict(each) for name, each in schema["properties"].items()}
        return schema | {"properties": fields, "additionalProperties": False}
    if isinstance(schema.get("additionalProperties"), dict):
        return schema | {"additionalProperties": strict(schema["additionalProperties"])}
    return schema


@with_text("AL2023")
def test_node_configs_fit_the_crd_of_nodeadm(case):
    schema = strict(nodeadm_schema())
    documents = node_configs(rendered(*case))
    assert documents
    for document in documents:
        jsonschema.validate(document, schema)


@with_text("Bottlerocket")
def test_bottlerocket_gets_toml_with_only_settings(case):
    assert list(tomllib.loads(rendered(*case))) == ["settings"]


@with_text("Windows")
def test_windows_gets_one_block_that_joins_unless_eks_does(case):
    joins_itself = case[1] == "self-managed" or case[2] == "custom"
    assert powershell(rendered(*case)).count("Start-EKSBootstrap.ps1") == joins_itself
