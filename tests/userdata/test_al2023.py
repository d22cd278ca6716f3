import email

import pytest

from energon.userdata import Part
from tests.helpers import mime_parts, node_config
from tests.userdata.nodes import (
    IPV6,
    NODE_CONFIG,
    SCHEDULING,
    SHELL,
    config_part,
    joined,
    node_configs,
    run,
    template,
)


@pytest.mark.parametrize("spelling", ["{}", "--kubelet-extra-args '{}'"])
def test_the_users_flags_merge_with_ours_and_their_max_pods_wins(spelling):
    flags = "--node-labels a=b --register-with-taints=slow=1:NoExecute --max-pods=20"
    text = joined("AL2023", bootstrap_extra_args=spelling.format(flags), max_pods=58, **SCHEDULING)
    assert node_config(text)["kubelet"] == {
        "config": {"maxPods": 20},
        "flags": [
            "--node-labels=a=b,example.com/team=data",
            "--register-with-taints=dedicated=data:NoSchedule,slow=1:NoExecute",
            "--max-pods=20",
        ],
    }


@pytest.mark.parametrize("setting", ["cloudinit_pre_nodeadm", "cloudinit_post_nodeadm"])
def test_the_last_node_config_has_every_taint_and_leaves_max_pods_alone(setting):
    kubelet = {"config": {"maxPods": 20}, "flags": ["--register-with-taints slow:NoExecute"]}
    parts = {setting: [config_part(kubelet=kubelet)]}
    users, ours = node_configs(joined("AL2023", max_pods=58, **parts, **SCHEDULING))
    assert users["spec"]["kubelet"] == kubelet
    assert ours["spec"]["kubelet"] == {
        "flags": [
            "--node-labels=example.com/team=data",
            "--register-with-taints=dedicated=data:NoSchedule,slow=:NoExecute",
        ]
    }


def test_an_ipv6_service_range_reaches_nodeadm():
    assert node_config(joined("AL2023", IPV6))["cluster"]["cidr"] == "fd12:3456::/108"


def test_the_post_script_waits_for_the_kubelet(tmp_path):
    *_, (_, script) = mime_parts(joined("AL2023", post_bootstrap_user_data="touch ran"))
    run(script, tmp_path)
    unit = tmp_path / "etc/systemd/system/energon-post-bootstrap.service"
    assert "After=nodeadm-run.service" in unit.read_text()
    assert f"start --no-block {unit.name}" in (tmp_path / "systemctl").read_text()
    assert not (tmp_path / "ran").exists()


def test_a_part_keeps_its_headers_and_gets_a_type_that_cloud_init_runs():
    parts = [
        Part("text/plain", "#cloud-config\nruncmd: [date]\n", "a b.cfg", "list(append)+dict()"),
        Part('text/x-shellscript; charset="us-ascii"', "date"),
    ]
    text = joined("AL2023", cloudinit_pre_nodeadm=parts)
    config, script, _ = email.message_from_string(text).get_payload()
    assert config.get_content_type() == "text/cloud-config"
    assert (config.get_filename(), config["X-Merge-Type"]) == ("a b.cfg", "list(append)+dict()")
    assert (script.get_content_type(), script.get_payload()) == (SHELL, "#!/bin/bash\ndate")


def test_a_node_config_outside_ascii_stays_out_of_base64():
    part = config_part(containerd={"config": "# café"})
    text = joined("AL2023", cloudinit_pre_nodeadm=[part])
    assert "base64" not in text
    assert node_configs(text)[0]["spec"] == {"containerd": {"config": "# café"}}


def test_labels_and_max_pods_follow_a_template_in_a_node_config_of_ours():
    text = joined("AL2023", template=template("AL2023"), max_pods=58, labels={"a": "b"})
    users, ours = node_configs(text)
    assert users["spec"]["cluster"]["name"] == "demo"
    assert ours["spec"] == {"kubelet": {"config": {"maxPods": 58}, "flags": ["--node-labels=a=b"]}}


def test_a_template_that_is_an_archive_keeps_its_parts_and_the_node_still_joins():
    own = (
        'MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary="//"\n\n'
        f"--//\nContent-Type: {SHELL}\n\n#!/bin/sh\necho é ${{cluster_name}}\n--//--\n"
    )
    text = joined("AL2023", template=own)
    script, (kind, _) = mime_parts(text)
    assert (script, kind) == ((SHELL, "#!/bin/sh\necho é demo"), NODE_CONFIG)
    assert node_config(text)["cluster"]["name"] == "demo"
