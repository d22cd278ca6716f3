"""The keys that users bring, the rights on them, and the settings of Energon's keys."""

import pytest

from tests.helpers import BARE, DEPLOYER, account, invalid, planned, refused, statements, warnings

KEY = "arn:aws:kms:us-east-1:123456789012:key/11111111-2222-4333-8444-555555555555"
OTHER = "arn:aws:kms:us-east-1:999999999999:key/other"


def on_disk(key):
    disk = {"device_name": "/dev/xvda", "ebs": {"kms_key_id": key}}
    return {"block_device_mappings": {"root": disk}}


def grants(plan):
    return {grant.name.partition("/")[2]: grant.inputs["keyId"] for grant in plan.all("Grant")}


@pytest.mark.parametrize(
    ("groups", "kind"),
    [("eks_managed_node_groups", "NodeGroup"), ("self_managed_node_groups", "Group")],
)
def test_a_disks_key_is_opened_to_auto_scaling_before_its_group_is_made(groups, kind):
    plan = planned(**BARE, **{groups: {"work": on_disk(KEY)}})
    grant = plan.one("Grant")
    assert grant.inputs["keyId"] == KEY
    assert grant.inputs["granteePrincipal"].endswith("/AWSServiceRoleForAutoScaling")
    assert grant in plan.before(plan.one(kind, "work"))


def test_each_key_has_one_grant_whichever_groups_use_it():
    groups = {"a": on_disk(KEY), "b": on_disk(KEY), "c": on_disk(OTHER)}
    first = grants(planned(**BARE, eks_managed_node_groups=groups))
    assert sorted(first.values()) == [KEY, OTHER]
    renamed = {"x": on_disk(OTHER), "y": on_disk(KEY)}
    assert grants(planned(**BARE, eks_managed_node_groups=renamed)) == first


def test_the_images_grant_keeps_its_name_beside_a_disks():
    plan = planned(
        **BARE,
        ami_kms_key_arn=OTHER,
        eks_managed_node_group_defaults=on_disk(KEY),
        eks_managed_node_groups={"work": {}},
    )
    assert grants(plan)["image"] == OTHER
    assert sorted(grants(plan).values()) == [KEY, OTHER]


def test_the_images_key_is_also_opened_to_spot_if_a_pool_uses_spot():
    keys = BARE | {"enable_karpenter": True, "ami_kms_key_arn": OTHER}
    assert grants(planned(**keys)) == {"image": OTHER}
    plan = planned(**keys, karpenter_node_pools={"cheap": {"capacity_types": ["spot"]}})
    assert grants(plan) == {"image": OTHER, "image-spot": OTHER}
    grant = plan.one("Grant", "image-spot")
    assert grant.inputs["granteePrincipal"].endswith("/AWSServiceRoleForEC2Spot")
    assert grant in plan.before(plan.one("NodePool"))


def test_a_disks_key_needs_auto_scalings_service_role():
    keys = BARE | {"eks_managed_node_groups": {"work": on_disk(KEY)}}
    errors = refused(account({"principals": []}, **keys), **keys)
    key = "eks_managed_node_groups.work.block_device_mappings.root.ebs.kms_key_id"
    assert "create-service-linked-role" in errors[key]


OWN = {purpose: f"alias/{purpose}" for purpose in ("secrets", "ebs", "efs", "s3")}
SOURCES, OVERRIDES = "kms_key_source_policy_documents", "kms_key_override_policy_documents"


def test_each_store_in_govcloud_gets_the_users_key_and_none_of_ours():
    pools = {"cheap": {"capacity_types": ["spot"]}}
    region = {"aws:region": "us-gov-west-1"}
    plan = planned(**region, kms_keys=OWN, karpenter_node_pools=pools, efs_backup=True, strict=True)
    arns = {key.aliases[0].removeprefix("alias/"): key.arn for key in plan.account.kms_keys}
    assert [each for each in plan.warnings if each.key.startswith("kms_")] == []
    assert [key.name for key in plan.all("Key")] == ["main-keys/logs"]
    assert arns.items() < plan.outputs["kms_key_arns"].items()

    def users(purpose):
        return {each.kind for each in plan.resources if arns[purpose] in str(each.inputs)}

    assert users("secrets") == {"Cluster", "RolePolicy"}
    assert users("efs") == {"FileSystem"}
    assert users("s3") == {"BucketServerSideEncryptionConfiguration"}
    assert users("ebs") == {"LaunchTemplate", "EC2NodeClass", "StorageClass", "Grant", "RolePolicy"}
    for role in ("karpenter", "aws-ebs-csi-driver"):
        assert statements(plan.one("RolePolicy", role))["UseVolumeKeys"]["Resource"] == [
            arns["ebs"]
        ]
    assert plan.one("RolePolicy", "keys/cluster") in plan.before(plan.one("Cluster"))
    for name, role, user in (("disk", "AutoScaling", "NodeGroup"), ("spot", "EC2Spot", "NodePool")):
        grant = plan.one("Grant", name)
        assert grant.inputs["granteePrincipal"].startswith("arn:aws-us-gov:iam::")
        assert grant.inputs["granteePrincipal"].endswith(f"/AWSServiceRoleFor{role}")
        assert grant in plan.before(plan.one(user))


def test_auto_mode_creates_volumes_with_the_clusters_role():
    plan = planned(**BARE, compute_config={"enabled": True}, kms_keys={"ebs": KEY})
    assert statements(plan.one("RolePolicy", "keys/cluster"))["GrantVolumeKeys"]["Resource"] == [
        KEY
    ]
    assert plan.all("Grant") == []


def test_a_removed_rotation_period_goes_back_to_a_year():
    def period(plan):
        return plan.one("Key", "/ebs").inputs.get("rotationPeriodInDays")

    shorter = planned(**BARE, kms_key_rotation_period_in_days=90)
    assert period(shorter) == 90
    assert period(planned(deployed=shorter, **BARE)) == 365
    assert period(planned(**BARE)) is None


def document(*sids, action="kms:*"):
    allowed = {"Effect": "Allow", "Principal": {"AWS": DEPLOYER}, "Action": action, "Resource": "*"}
    return {"Statement": [allowed | {"Sid": sid} for sid in sids]}


def test_an_override_replaces_the_statement_with_its_sid_or_with_terraforms():
    documents = {SOURCES: [document("A", "B")], OVERRIDES: [document("Default", "B", action="*")]}
    found = statements(planned(**BARE, **documents).one("Key", "/ebs"))
    assert list(found) == ["A", "Default", "B", "ThroughService"]
    assert (found["A"]["Action"], found["B"]["Action"]) == ("kms:*", "*")


@pytest.mark.parametrize(
    ("key", "documents", "words"),
    [
        (SOURCES, [document("A"), document("A")], "two statements"),
        (SOURCES, [document("KeyUsage")], "which Energon uses"),
        (OVERRIDES, [document("ThroughService")], "the cluster needs"),
        (
            OVERRIDES,
            [{"Statement": {"Effect": "Allow", "Action": "kms:*"}}],
            "without the Principal",
        ),
        (SOURCES, ['{"Statment": []}'], "must be a key policy"),
    ],
)
def test_a_document_that_cannot_work_is_refused(key, documents, words):
    ((name, message),) = invalid(**{key: documents}).items()
    assert name.startswith(key)
    assert words in message


def test_keys_and_settings_that_nothing_uses_are_named():
    assert {"kms_keys.efs", "kms_keys.s3"} <= warnings(**BARE, kms_keys=OWN).keys()
    all_own = {"kms_keys": OWN, "cloudwatch_log_group_kms_key_id": KEY}
    assert "kms_key_users" in warnings(**all_own, kms_key_users=[DEPLOYER])
    assert "kms_keys.efs" in invalid(kms_keys=OWN, efs_encryption_enabled=False)
