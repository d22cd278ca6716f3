import pytest

from energon.userdata import Boot, render
from tests.userdata.nodes import CLUSTER, SCHEDULING, joined, powershell, template

EITHER = pytest.mark.parametrize("own", [None, template("Windows")], ids=["ours", "template"])


@EITHER
def test_kubelet_flags_arrive_in_one_parameter_and_others_as_written(own):
    arguments = (
        r'-kubeletextraargs "--root-dir=D:\kubelet" -ExcludedSnatCIDRs "10.1.0.0/16", "10.2.0.0/16"'
        " -KubeletExtraArgs --node-labels=a=b"
    )
    text = joined("Windows", bootstrap_extra_args=arguments, template=own, **SCHEDULING)
    assert text.count("-KubeletExtraArgs") == 1
    assert (
        '-ExcludedSnatCIDRs "10.1.0.0/16", "10.2.0.0/16" '
        "-KubeletExtraArgs '--node-labels=a=b,example.com/team=data "
        r"--register-with-taints=dedicated=data:NoSchedule --root-dir=D:\kubelet'"
    ) in text


def test_the_users_parameter_replaces_ours():
    text = joined("Windows", bootstrap_extra_args="-DNSClusterIP 10.96.0.53")
    assert "10.96.0.53" in text
    assert text.count("-DNSClusterIP") == 1


@EITHER
def test_text_outside_ascii_does_not_depend_on_the_code_page(own):
    text = joined("Windows", post_bootstrap_user_data="Write-Host 'ツ'", template=own)
    assert text.isascii()
    assert powershell(text).endswith("\nWrite-Host 'ツ'\n")


@pytest.mark.parametrize("script", ["dir", "<powershell>\ndir\n</powershell>\n"])
def test_a_managed_groups_script_has_one_pair_of_tags(script):
    boot = Boot("Windows", False, pre_bootstrap_user_data=script)
    assert render(boot, CLUSTER) == "<powershell>\ndir\n</powershell>\n"
