"""A stack that moves from Energon's KMS keys to the user's, on the real engine and provider."""

import pytest

from energon.automation.identifiers import candidates
from energon.direct.aws import Clients
from energon.sandbox import Sandbox
from tests.helpers import BARE, BASE, KEY_ARNS, account
from tests.life.stack import Stack, write_project
from tests.life.stored_data import StoredData

pytestmark = pytest.mark.sandbox

OWN, PLAIN, FOREIGN = KEY_ARNS
LOGS = "cloudwatch_log_group_kms_key_id"
START = BASE | BARE | {"enable_efs": True, "enable_buckets": True}
START |= {"efs_availability_zone_name": "us-east-1a", "efs_backup": False}
START |= {"kms_keys": {"secrets": "alias/own", "efs": OWN}, "kms_key_rotation_period_in_days": 90}
MOVED = START["kms_keys"] | {"ebs": FOREIGN, "s3": OWN}


def test_data_survives_a_change_of_keys_and_a_teardown(tmp_path, monkeypatch):
    own, foreign = account(kms_keys={"efs": OWN, "s3": FOREIGN}).kms_keys
    keys = [own.model_dump() | {"aliases": ["alias/own"]}, foreign.model_dump(), {"arn": PLAIN}]
    described = account({"kms_keys": keys}, **START | {"kms_keys": {"ebs": OWN}})
    with Sandbox(write_project(tmp_path, dev=START), described) as sandbox:
        stack = Stack(sandbox)
        stack.up()
        data, ours = StoredData(stack), stack.outputs()["kms_key_arns"]
        kms, efs = stack.client("kms"), stack.client("efs")
        file_system = {"FileSystemId": stack.outputs()["efs_file_system_id"]}
        assert efs.describe_backup_policy(**file_system)["BackupPolicy"]["Status"] == "DISABLED"
        assert kms.get_key_rotation_status(KeyId=ours["s3"])["RotationPeriodInDays"] == 90

        missing = OWN.replace("key/1", "key/9")
        edit = {"kms_keys": MOVED | {"secrets": PLAIN, "previous": [missing]}, LOGS: PLAIN}
        stack.configure(START | edit)
        said = stack.refusal()
        for words in (
            "which decrypts the EBS volume",
            "which holds objects",
            f"encrypted with {OWN}, and EKS cannot change that key",
            f"list {ours['ebs']} in kms_keys.previous",
            "does not let CloudWatch Logs",
            f"{missing} does not exist",
        ):
            assert words in said

        previous = [ours["ebs"], ours["s3"]]
        edit = {"kms_keys": MOVED | {"previous": previous}, "efs_backup": True}
        stack.configure(START | edit | {"kms_key_rotation_period_in_days": None})
        stack.up()
        assert stack.changes() == []
        data.assert_whole()
        assert efs.describe_backup_policy(**file_system)["BackupPolicy"]["Status"] == "ENABLED"
        assert kms.get_key_rotation_status(KeyId=ours["s3"])["RotationPeriodInDays"] == 365

        (grant,) = (each for each in stack.resources() if each["type"].endswith(":Grant"))
        monkeypatch.setenv("AWS_ENDPOINT_URL", sandbox.aws_url)
        clients = Clients({"accessKey": "sandbox", "secretKey": "sandbox"}, "us-east-1")
        assert candidates(grant["type"], grant["inputs"], clients) == [grant["id"]]

        stack.run("energon", "destroy", "dev", "--yes")
        data.assert_whole(but=["logs"])
        for arn in (OWN, FOREIGN, *previous):
            assert kms.describe_key(KeyId=arn)["KeyMetadata"]["KeyState"] == "Enabled"
        assert kms.describe_key(KeyId=ours["logs"])["KeyMetadata"]["KeyState"] == "PendingDeletion"
        assert kms.list_grants(KeyId=FOREIGN)["Grants"] == []
        assert efs.describe_backup_policy(**file_system)["BackupPolicy"]["Status"] == "ENABLED"
