"""The compute examples' whole lives, on the real engine, AWS provider and API server."""

import pytest
import yaml

from tests.life.stack import Stack, sandbox_for

pytestmark = pytest.mark.sandbox


def test_managed_self_managed_windows_and_fargate():
    with sandbox_for("mixed-compute") as sandbox:
        stack = Stack(sandbox)
        stack.up()
        outputs = stack.outputs()
        assert set(outputs["eks_managed_node_groups"]) == {"main", "spot", "windows"}
        assert set(outputs["self_managed_node_groups"]) == {"batch", "legacy"}
        assert outputs["ssh_private_key"] == "[secret]"
        stack.assert_settled()
        assert "PRIVATE KEY" not in stack.printed + stack.state_files()
        stack.assert_destroys_cleanly()


def test_auto_mode_with_hybrid_nodes():
    with sandbox_for("auto-mode-hybrid") as sandbox:
        stack = Stack(sandbox)
        stack.up()
        nodeadm = yaml.safe_load(stack.outputs()["hybrid_nodeadm_config"])
        assert nodeadm["spec"]["cluster"] == {"name": "auto-hybrid", "region": "us-east-1"}
        assert stack.kubectl("get", "storageclass", "gp3")["provisioner"].endswith(
            "eks.amazonaws.com"
        )
        stack.assert_settled()
        stack.assert_destroys_cleanly()
