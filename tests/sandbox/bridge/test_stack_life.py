import json
from pathlib import Path

import boto3
import pytest

from energon.offline.account import Account, Vpc
from energon.sandbox.session import Sandbox

ACCOUNT = Account(
    id="111122223333", vpcs=[Vpc(id="vpc-0123456789abcdef0", cidr_blocks=["10.0.0.0/16"])]
)
CANARY = "canary-5f1c"


def pulumi(sandbox, *args, **env):
    """Run an operation, and return its steps by resource name, in order, less the unchanged."""
    log = sandbox.root / "events.jsonl"
    result = sandbox.run(
        ["pulumi", *args, "--non-interactive", "--event-log", log],
        env=sandbox.env | {"PULUMI_DEBUG_COMMANDS": "true", "CANARY": CANARY} | env,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert CANARY not in result.stdout + result.stderr + log.read_text()
    steps = {}
    for event in map(json.loads, log.read_text().splitlines()):
        step = event.get("resOutputsEvent", {}).get("metadata")
        if step and step["op"] not in ("same", "replace"):
            changed = {path: it["diffKind"] for path, it in (step["detailedDiff"] or {}).items()}
            if changed or step["op"] != "refresh":
                steps.setdefault(step["urn"].rpartition("::")[2], []).append((step["op"], changed))
    return steps


@pytest.mark.sandbox
def test_a_stack_is_created_drifts_changes_and_is_destroyed():
    with Sandbox(Path(__file__).with_name("program"), ACCOUNT) as sandbox:
        logs = boto3.client(
            "logs",
            "us-east-1",
            endpoint_url=sandbox.aws_url,
            aws_access_key_id="sandbox",
            aws_secret_access_key="sandbox",
        )

        pulumi(sandbox, "up", "--yes", "--skip-preview")
        state = next(sandbox.root.glob("backend/**/stacks/*/dev.json")).read_text()
        assert CANARY not in state
        assert "PRIVATE KEY" not in state
        outputs = json.loads(state)["checkpoint"]["latest"]["resources"]
        outputs = next(it["outputs"] for it in outputs if it["type"] == "pulumi:pulumi:Stack")
        assert outputs["account"] == "111122223333"
        assert outputs["role"].startswith("role-")
        assert outputs["description"] == "Managed by Pulumi"
        assert outputs["tags"] == {"team": "platform"}
        assert ":us-west-2:" in outputs["west"]

        assert pulumi(sandbox, "preview", "--expect-no-changes") == {}

        logs.put_retention_policy(logGroupName="/app", retentionInDays=90)
        logs.put_retention_policy(logGroupName="/ignored", retentionInDays=90)
        logs.tag_log_group(logGroupName="/app", tags={"scanner/seen": "today"})
        drift = pulumi(sandbox, "refresh", "--yes", "--skip-preview")
        assert drift == {"logs": [("update", {"retentionInDays": "update"})]}

        steps = pulumi(sandbox, "up", "--yes", "--skip-preview", EDITED="1")
        assert {name: [op for op, _ in ops] for name, ops in steps.items()} == {
            "logs": ["update"],
            "https": ["update"],
            "named": ["delete-replaced", "create-replacement"],
            "key": ["create-replacement", "delete-replaced"],
        }
        assert steps["named"][1][1] == {"description": "update-replace"}
        groups = logs.describe_log_groups()["logGroups"]
        retention = {it["logGroupName"]: it.get("retentionInDays") for it in groups}
        assert retention == {"/app": 30, "/ignored": 90}

        pulumi(sandbox, "destroy", "--yes", "--skip-preview")
        assert logs.describe_log_groups()["logGroups"] == []
