"""The proxy and the certificates in user data, run or parsed as each node would."""

import base64
import os
import shutil
import subprocess
import tomllib
from configparser import ConfigParser

import jsonschema
import pytest

from energon.config.egress.way_out import Egress
from energon.userdata import Boot, Part, UserDataError, needs_own_bootstrap, render
from energon.userdata.egress import linux_script
from tests.egress import CA, URL, authority
from tests.helpers import mime_parts
from tests.userdata.nodes import (
    CLUSTER,
    config_part,
    node_configs,
    nodeadm_schema,
    powershell,
    shellcheck,
    template,
)

BUNDLE = CA + authority("second").pem
EGRESS = Egress(URL, certificates=BUNDLE).bypassing([".corp.example", "10.42.0.0/16", "fd00::23"])
DIRECT = ".corp.example,10.42.0.0/16,fd00::23,[fd00::23],10.96.0.0/16,10.96.0.1,demo.eks.example"
FAMILIES = ("AL2", "AL2023", "Bottlerocket", "Windows")

AMAZON_LINUX = {
    "etc/dnf/dnf.conf": "[main]\ngpgcheck=1\nproxy=http://old.example:1\n[extra]\nenabled=0\n",
    "etc/environment": "LANG=C\nHTTP_PROXY=http://old.example:1\n",
    "etc/pki/ca-trust/source/anchors/other.crt": "",
}
UBUNTU = {"etc/apt/apt.conf.d/other": "", "usr/local/share/ca-certificates/other.crt": ""}


def boot(script, root, files):
    """Runs the script twice, as two boots do, with the node's folders moved into `root`."""
    tools = ("systemctl", "update-ca-trust", "update-ca-certificates")
    programs = {f"bin/{name}": f'#!/bin/sh\necho "{name} $*" >> {root}/calls\n' for name in tools}
    for name, text in (files | programs).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
        (root / name).chmod(0o700)
    if "etc/dnf/dnf.conf" in files:
        (root / "etc/yum.conf").symlink_to("dnf/dnf.conf")
    for folder in ("/etc/", "/usr/"):
        script = script.replace(folder, f"{root}{folder}")
    for _ in range(2):
        (root / "calls").write_text("")
        environment = {"PATH": f"{root}/bin:/usr/bin:/bin"}
        subprocess.run(["bash", "-c", script], cwd=root, env=environment, check=True)
    return (root / "calls").read_text().splitlines()


def boothook(family, joins_itself=False, egress=EGRESS, **inputs):
    (kind, script), *_ = mime_parts(
        render(Boot(family, joins_itself, egress=egress, **inputs), CLUSTER)
    )
    assert kind == "text/cloud-boothook"
    return script


@pytest.mark.parametrize("family", ["AL2", "AL2023"])
def test_amazon_linux_gives_both_to_services_logins_and_the_package_manager(family, tmp_path):
    calls = boot(boothook(family), tmp_path, AMAZON_LINUX)

    expected = dict.fromkeys(("HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "https_proxy"), URL)
    expected |= dict.fromkeys(("NO_PROXY", "no_proxy"), DIRECT)
    expected["REQUESTS_CA_BUNDLE"] = f"{tmp_path}/etc/pki/tls/certs/ca-bundle.crt"
    pairs = sorted(f"{name}={value}" for name, value in expected.items())
    logins = (tmp_path / "etc/environment").read_text().splitlines()
    assert sorted(logins) == sorted([*pairs, "LANG=C"])
    head, *defaults = (tmp_path / "etc/systemd/system.conf.d/energon.conf").read_text().splitlines()
    assert (head, sorted(defaults)) == ("[Manager]", [f'DefaultEnvironment="{e}"' for e in pairs])

    trust, variables, *restarts = calls
    assert trust == "update-ca-trust extract"
    assert sorted(variables.split()) == sorted(["systemctl", "set-environment", *pairs])
    assert {"containerd", "amazon-ssm-agent"} <= {each.split()[-1] for each in restarts}
    assert (tmp_path / "etc/pki/ca-trust/source/anchors/energon.crt").read_text() == BUNDLE
    dnf = ConfigParser()
    dnf.read(tmp_path / "etc/dnf/dnf.conf")
    assert dict(dnf["main"]) == {"gpgcheck": "1", "proxy": URL}
    assert (tmp_path / "etc/yum.conf").is_symlink()


def test_certificates_alone_leave_an_images_own_proxy_alone(tmp_path):
    boot(boothook("AL2023", egress=Egress(certificates=CA)), tmp_path, AMAZON_LINUX)
    assert "old.example" in (tmp_path / "etc/environment").read_text()
    assert "old.example" in (tmp_path / "etc/dnf/dnf.conf").read_text()


def test_a_hybrid_node_gets_the_files_that_its_nodeadm_demands(tmp_path):
    calls = boot(linux_script(EGRESS, is_hybrid=True), tmp_path, UBUNTU)
    assert calls[0].strip() == "update-ca-certificates"
    assert (tmp_path / "usr/local/share/ca-certificates/energon.crt").read_text() == BUNDLE
    apt = (tmp_path / "etc/apt/apt.conf.d/proxy.conf").read_text()
    assert apt == f'Acquire::http::Proxy "{URL}";\nAcquire::https::Proxy "{URL}";\n'
    for unit in (
        "usr/lib/systemd/system/containerd",
        "etc/systemd/system/kubelet",
        "etc/systemd/system/amazon-ssm-agent",
        "etc/systemd/system/snap.amazon-ssm-agent.amazon-ssm-agent",
    ):
        lines = (tmp_path / f"{unit}.service.d/http-proxy.conf").read_text().splitlines()
        assert {"[Service]", f'Environment="HTTPS_PROXY={URL}"'} <= set(lines)


def test_shellcheck_finds_no_fault():
    shellcheck(linux_script(EGRESS, is_hybrid=True))


def test_nodeadm_gets_the_proxy_from_its_own_config_which_it_reads_before_any_script():
    (document,) = node_configs(render(Boot("AL2023", False, egress=EGRESS), CLUSTER))
    variables = {"NO_PROXY": DIRECT, "HTTP_PROXY": URL, "HTTPS_PROXY": URL}
    assert document["spec"] == {"instance": {"environment": {"default": variables}}}
    schema = nodeadm_schema()
    assert "environment" in schema["properties"]["spec"]["properties"]["instance"]["properties"]
    jsonschema.validate(document, schema)


def test_bottlerocket_gets_both_beside_the_users_own_network_settings():
    own = '[settings.network]\nhostname = "a"\n[settings.pki.own]\ndata = "QQ=="'
    text = render(Boot("Bottlerocket", False, egress=EGRESS, bootstrap_extra_args=own), CLUSTER)
    settings = tomllib.loads(text)["settings"]
    assert settings["network"] == {
        "hostname": "a",
        "https-proxy": URL,
        "no-proxy": DIRECT.split(","),
    }
    assert settings["pki"].pop("own") == {"data": "QQ=="}
    (ours,) = settings["pki"].values()
    assert (base64.b64decode(ours["data"]).decode(), ours["trusted"]) == (BUNDLE, True)


@pytest.mark.parametrize("family", FAMILIES)
def test_eks_still_bootstraps_a_stock_image(family):
    assert not needs_own_bootstrap(Boot(family, False, egress=EGRESS))
    assert URL in render(Boot(family, False, egress=EGRESS), CLUSTER)


@pytest.mark.parametrize("family", FAMILIES)
def test_an_own_template_gets_both_before_it_joins(family):
    text = render(Boot(family, True, egress=EGRESS, template=template(family)), CLUSTER)
    assert text.count("BEGIN CERTIFICATE") == (2 if family.startswith("AL") else 0)
    if family == "Bottlerocket":
        assert tomllib.loads(text)["settings"].keys() >= {"network", "pki", "kubernetes"}
    else:
        assert text.index(URL) < text.index("Start-EKS" if family == "Windows" else "Q0VSVA==")


def test_a_users_boothook_runs_after_ours():
    own = Part("text/cloud-boothook", "#!/bin/sh\ncurl example.com\n")
    assert URL in boothook("AL2023", cloudinit_pre_nodeadm=[own])


_OWN_VARIABLE = config_part(instance={"environment": {"default": {"no_proxy": "a"}}})


@pytest.mark.parametrize(
    ("family", "inputs", "setting"),
    [
        ("AL2023", {"cloudinit_pre_nodeadm": [_OWN_VARIABLE]}, "cloudinit_pre_nodeadm"),
        (
            "Bottlerocket",
            {"bootstrap_extra_args": "[settings.network]\nno-proxy = []"},
            "bootstrap_extra_args",
        ),
        (
            "Bottlerocket",
            {"template": '[settings.network]\nhttps-proxy = "a:1"'},
            "user_data_template_path",
        ),
        ("Windows", {"template": "<script>join.cmd</script>"}, "user_data_template_path"),
    ],
)
def test_user_data_that_would_lose_the_proxy_is_refused(family, inputs, setting):
    render(Boot(family, True, **inputs), CLUSTER)
    with pytest.raises(UserDataError, match="proxy") as refusal:
        render(Boot(family, True, egress=EGRESS, **inputs), CLUSTER)
    assert refusal.value.setting == setting


def test_windows_sets_both_before_the_users_script():
    boot = Boot("Windows", True, egress=EGRESS, pre_bootstrap_user_data="Get-Own")
    ours, _, rest = powershell(render(boot, CLUSTER)).partition("Get-Own")
    assert f"$proxy = '{URL}'\n$direct = '{DIRECT}'\n" in ours
    assert "".join(CA.splitlines()[1:-1]) in ours
    assert "Start-EKSBootstrap.ps1" in rest


@pytest.mark.skipif(not shutil.which("pwsh"), reason="PowerShell is not installed")
def test_dotnet_goes_around_the_proxy_for_the_exceptions_alone(tmp_path):
    direct = ["https://a.corp.example", "https://DEMO.eks.example:443/x", "http://[fd00::23]/v1"]
    direct += ["https://10.96.0.1"]
    proxied = ["https://ec2.aws.example", "https://evilcorp.example", "https://110.96.0.1"]
    egress = Egress(URL, EGRESS.no_proxy)
    script = "function netsh { $args[-1] }\nfunction Get-Service {}\n"
    script += powershell(render(Boot("Windows", False, egress=egress), CLUSTER))
    script += "$env:HTTPS_PROXY\n"
    script += "".join(
        f"[Net.WebRequest]::DefaultWebProxy.IsBypassed('{url}')\n" for url in direct + proxied
    )
    (tmp_path / "boot.ps1").write_text(script)
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    command = ["pwsh", "-NoProfile", "-File", tmp_path / "boot.ps1"]
    printed = subprocess.check_output(command, text=True, env=os.environ | quiet)
    for_winhttp, variable, *verdicts = printed.splitlines()
    names = {"corp.example", "*.corp.example", "demo.eks.example", "*.demo.eks.example"}
    assert set(for_winhttp.split(";")) == names | {"[fd00::23]", "10.96.0.1"}
    assert variable == URL
    assert verdicts == ["True"] * len(direct) + ["False"] * len(proxied)
