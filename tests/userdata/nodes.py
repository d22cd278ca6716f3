"""Stand-ins for what reads user data on a node."""

import base64
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import yaml

from energon.config.compute.scheduling import Taint
from energon.userdata import ANY_CLUSTER, Boot, ClusterEndpoint, Part, render
from energon.userdata.checks import Node, setting_problems
from tests.helpers import mime_parts, schemas

NODE_CONFIG = "application/node.eks.aws"
SHELL = "text/x-shellscript"
CLUSTER = ClusterEndpoint("demo", "https://demo.eks.example", "Q0VSVA==", "10.96.0.0/16")
IPV6 = ClusterEndpoint("demo", "https://demo.eks.example", "Q0VSVA==", "fd12:3456::/108")
SCHEDULING = {
    "labels": {"example.com/team": "data"},
    "taints": [Taint(key="dedicated", value="data", effect="NoSchedule")],
}


def template(family):
    return (Path(__file__).parent / "templates" / f"{family}.tpl").read_text()


def joined(family, cluster=CLUSTER, **inputs):
    return render(Boot(family, True, **inputs), cluster)


def config_part(**spec):
    document = {"apiVersion": "node.eks.aws/v1alpha1", "kind": "NodeConfig", "spec": spec}
    return Part(NODE_CONFIG, yaml.safe_dump(document, allow_unicode=True))


def node_configs(text):
    return [yaml.safe_load(body) for kind, body in mime_parts(text) if kind == NODE_CONFIG]


def nodeadm_schema():
    crd = yaml.safe_load((schemas() / "crds/node.eks.aws_nodeconfigs.yaml").read_text())
    return crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]


def shellcheck(script):
    program = shutil.which("shellcheck", path=Path(sys.executable).parent) or "shellcheck"
    subprocess.run([program, "-"], input=script, text=True, check=True)


def kubernetes_settings(text):
    return tomllib.loads(text)["settings"]["kubernetes"]


def powershell(text):
    script = re.fullmatch(r"<powershell>\n(.*)</powershell>\n", text, re.DOTALL)[1]
    encoded = re.fullmatch(r"\. \(\[ScriptBlock.*FromBase64String\('(.*)'\)+\n", script)
    return base64.b64decode(encoded[1]).decode() if encoded else script


def run(script, folder):
    """Runs a script with the node's folders moved into `folder`."""
    for path in ("/etc/eks", "/etc/systemd/system", "/var/lib/cloud", "/var/lib/energon"):
        (folder / path[1:]).mkdir(parents=True, exist_ok=True)
        script = script.replace(path, f"{folder}{path}")
    (folder / "bin").mkdir(exist_ok=True)
    programs = {
        "etc/eks/bootstrap.sh": 'printf \'%s\\0\' "$@" > arguments; echo "join$NOTE" >> order',
        "bin/systemctl": 'echo "$*" >> systemctl',
    }
    for name, body in programs.items():
        (folder / name).write_text(f"#!/bin/bash\n{body}\n")
        (folder / name).chmod(0o700)
    (folder / "script").write_bytes(script.encode())
    environment = {"PATH": f"{folder}/bin:/usr/bin:/bin"}
    subprocess.run(["bash", "script"], cwd=folder, env=environment, check=True)


def bootstrap_arguments(text, folder):
    """The cluster's name and the options, as bootstrap.sh receives them."""
    ((_, script),) = mime_parts(text)
    run(script, folder)
    name, *words = (folder / "arguments").read_bytes().decode().split("\0")[:-1]
    options = dict(zip(words[::2], words[1::2], strict=True))
    assert len(options) * 2 == len(words), "an option is given twice"
    return name, options


def findings(family, node=None, **inputs):
    """What the checks say of settings that render: each problem's kind, setting and message."""
    boot = Boot(family, True, **inputs)
    render(boot, ANY_CLUSTER)
    problems = setting_problems(boot, Node(**{"cluster_name": "demo", "minor": 36} | (node or {})))
    return [
        ("refuse" if each.fatal else "advise" if each.is_advice else "warn", each.key, each.message)
        for each in problems
    ]
