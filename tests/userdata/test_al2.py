import pytest

from energon.userdata import Boot, render
from tests.helpers import mime_parts
from tests.userdata.nodes import CLUSTER, IPV6, SCHEDULING, bootstrap_arguments, joined, template


def test_bootstrap_gets_the_cluster_and_its_dns_address(tmp_path):
    assert bootstrap_arguments(joined("AL2"), tmp_path) == (
        "demo",
        {
            "--apiserver-endpoint": CLUSTER.url,
            "--b64-cluster-ca": CLUSTER.certificate_authority,
            "--ip-family": "ipv4",
            "--dns-cluster-ip": "10.96.0.10",
        },
    )


def test_bootstrap_gets_an_ipv6_service_range(tmp_path):
    _, options = bootstrap_arguments(joined("AL2", IPV6), tmp_path)
    assert options["--ip-family"] == "ipv6"
    assert options["--service-ipv6-cidr"] == "fd12:3456::/108"
    assert options["--dns-cluster-ip"] == "fd12:3456::a"


@pytest.mark.parametrize("own", [None, template("AL2")], ids=["ours", "template"])
def test_all_kubelet_flags_arrive_in_one_option(tmp_path, own):
    arguments = (
        "--kubelet-extra-args '--max-pods 20 --node-labels=a=b' --local-disks=raid0 \\\n"
        '--kubelet-extra-args "--register-with-taints=slow:NoExecute --eviction-hard=x<1Gi"\n'
    )
    text = joined("AL2", bootstrap_extra_args=arguments, max_pods=58, template=own, **SCHEDULING)
    _, options = bootstrap_arguments(text, tmp_path)
    assert options["--kubelet-extra-args"].split() == [
        "--node-labels=a=b,example.com/team=data",
        "--register-with-taints=dedicated=data:NoSchedule,slow=:NoExecute",
        "--max-pods=20",
        "--eviction-hard=x<1Gi",
    ]
    assert (options["--use-max-pods"], options["--local-disks"]) == ("false", "raid0")


@pytest.mark.parametrize("own", [None, template("AL2")], ids=["ours", "template"])
def test_scripts_run_around_bootstrap_which_sees_their_exports(tmp_path, own):
    text = joined(
        "AL2",
        pre_bootstrap_user_data="#!/bin/sh\necho café >> order\nexport NOTE=ed",
        post_bootstrap_user_data="echo after >> order",
        template=own,
    )
    bootstrap_arguments(text, tmp_path)
    assert (tmp_path / "order").read_text("utf-8").split() == ["café", "joined", "after"]


def test_a_script_in_another_language_runs_as_its_own_program(tmp_path):
    script = '#!/usr/bin/awk -f\nBEGIN { print "it\'s" > "order"; exit }'
    bootstrap_arguments(joined("AL2", pre_bootstrap_user_data=script), tmp_path)
    assert (tmp_path / "order").read_text().split() == ["it's", "join"]


def test_a_hardened_pool_gets_forwarding_and_no_bootstrap():
    ((_, script),) = mime_parts(render(Boot("AL2", False, hardened=True), CLUSTER))
    assert "sysctl -w net.ipv4.ip_forward=1" in script
    assert "bootstrap.sh" not in script


def test_a_template_gets_the_dns_address_of_a_custom_service_range(tmp_path):
    _, options = bootstrap_arguments(joined("AL2", template=template("AL2")), tmp_path)
    assert options["--dns-cluster-ip"] == "10.96.0.10"
