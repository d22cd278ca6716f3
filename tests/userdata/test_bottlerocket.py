import pytest

from energon.userdata import Boot, render
from tests.userdata.nodes import CLUSTER, IPV6, SCHEDULING, joined, kubernetes_settings, template


@pytest.mark.parametrize("own", [None, template("Bottlerocket")], ids=["ours", "template"])
@pytest.mark.parametrize("toml", ["[settings.kubernetes]\nmax-pods = 20", '"max-pods" = 20'])
def test_settings_merge_into_the_table_that_we_also_write(toml, own):
    text = joined("Bottlerocket", bootstrap_extra_args=toml, max_pods=58, template=own)
    settings = kubernetes_settings(text)
    assert (settings["max-pods"], settings["cluster-name"]) == (20, "demo")


def test_labels_and_taints_merge():
    toml = '[settings.kubernetes]\nnode-labels.a = "b"\nnode-taints.dedicated = "x:NoExecute"'
    settings = kubernetes_settings(joined("Bottlerocket", bootstrap_extra_args=toml, **SCHEDULING))
    assert settings["node-labels"] == {"a": "b", "example.com/team": "data"}
    assert settings["node-taints"] == {"dedicated": ["data:NoSchedule", "x:NoExecute"]}


def test_dns_is_in_the_ipv6_service_range():
    assert kubernetes_settings(joined("Bottlerocket", IPV6))["cluster-dns-ip"] == "fd12:3456::a"


def test_a_hardened_pool_needs_nothing():
    assert render(Boot("Bottlerocket", False, hardened=True), CLUSTER) == ""
