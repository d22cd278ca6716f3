"""Customised pools on the real engine, AWS provider and API server, with Karpenter's own CRDs."""

import json

import pytest

from tests.components.pools import BOTTLEROCKET, FULL, KEY, SMALL, needs
from tests.helpers import BASE, account, schemas
from tests.life.stack import deployed

pytestmark = pytest.mark.sandbox

POLICY = "arn:aws:iam::123456789012:policy/extra"
RESERVED = BOTTLEROCKET | {
    "subnet_ids": ["subnet-9"],
    "capacity_types": ["reserved"],
    "capacity_reservation_selector_terms": [{"id": "cr-1"}],
    "requirements": [needs("cpu", "Gt", 2), needs("gpu-count", "DoesNotExist")],
    "kubelet": {"maxPods": 8, "podPidsLimit": 4096},
    "block_device_mappings": [
        {"device_name": "/dev/xvdb", "ebs": {"volume_size": 59_000, "encrypted": False}}
    ],
}
PLAIN = BASE | SMALL | {"karpenter_node_pools": {"full": {}, "reserved": {}}}
CUSTOM = PLAIN | {
    "karpenter_node_pools": {"full": FULL, "reserved": RESERVED},
    "karpenter_node_iam_role_additional_policies": [POLICY],
    "karpenter_iam_role_policies": [POLICY],
    "karpenter_queue_kms_master_key_id": KEY,
}
# What Energon refuses because the CRD would, though the kubelet itself would take it.
BEYOND_THE_CRD = [
    {"kubelet": {"evictionHard": {"containerfs.available": "5%"}}},
    {"kubelet": {"evictionHard": {"memory.available": "1.125%"}}},
    {"kubelet": {"evictionSoftGracePeriod": {"pid.available": "1m"}}},
    {"tags": {"kubernetes.io/cluster": "a"}},
]


def specs(stack):
    found = stack.kubectl("get", "ec2nodeclasses,nodepools")["items"]
    return {(each["kind"], each["metadata"]["name"]): each["spec"] for each in found}


def queue_key(stack):
    sqs = stack.client("sqs")
    (url,) = sqs.list_queues()["QueueUrls"]
    found = sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["All"])["Attributes"]
    return found.get("KmsMasterKeyId")


def test_customised_pools_are_accepted_and_can_be_made_plain_again(tmp_path):
    schemas()
    with deployed(tmp_path, CUSTOM, account(**CUSTOM)) as stack:
        assert stack.changes() == []
        live = specs(stack)
        assert live["EC2NodeClass", "full"]["kubelet"].keys() == FULL["kubelet"].keys() - {
            "podPidsLimit"
        }
        assert live["EC2NodeClass", "reserved"]["capacityReservationSelectorTerms"] == [
            {"id": "cr-1"}
        ]
        assert live["NodePool", "full"]["template"]["spec"]["startupTaints"]
        assert queue_key(stack) == KEY
        for spec in BEYOND_THE_CRD:
            patch = ("patch", "ec2nodeclass", "full", "--type=merge", "--dry-run=server", "--patch")
            answer = stack.run("kubectl", *patch, json.dumps({"spec": spec}), check=False)
            assert "is invalid" in answer.stderr, spec

        stack.configure(PLAIN)
        stack.up()
        assert stack.changes() == []
        left = json.dumps([*specs(stack).values()])
        for field in ("kubelet", "userData", "startupTaints", "capacityReservation", "subnet-9"):
            assert field not in left
        assert not queue_key(stack)
        stack.assert_destroys_cleanly()
