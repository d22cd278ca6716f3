"""Hands each group the defaults that the cluster's call gives it."""

from energon.migrate.translate import groups
from energon.migrate.translate.groups import FARGATE, MANAGED, SELF_MANAGED, Kind
from energon.migrate.translate.ledger import Inputs, Ledger
from energon.migrate.translate.walk import put

_GROUPS = {
    "eks_managed_node_groups": MANAGED,
    "node_groups": MANAGED,
    "self_managed_node_groups": SELF_MANAGED,
    "worker_groups": SELF_MANAGED,
    "worker_groups_launch_template": SELF_MANAGED,
    "fargate_profiles": FARGATE,
}
_DEFAULTS = {
    "workers_group_defaults": SELF_MANAGED,
    "self_managed_node_group_defaults": SELF_MANAGED,
    "node_groups_defaults": MANAGED,
    "eks_managed_node_group_defaults": MANAGED,
    "fargate_profile_defaults": FARGATE,
}
# v17's top-level keys that are for every group of a kind, and their names in a group.
_FOR_EACH_GROUP = {
    "worker_additional_security_group_ids": ("vpc_security_group_ids", [SELF_MANAGED, MANAGED]),
    "workers_additional_policies": ("iam_role_additional_policies", [SELF_MANAGED, MANAGED]),
    "default_platform": ("platform", [SELF_MANAGED]),
    "fargate_subnets": ("subnets", [FARGATE]),
}
# What v17's managed groups inherit from workers_group_defaults, and under which name.
_SAME_NAME = """key_name launch_template_id subnets kubelet_extra_args enable_monitoring public_ip
    pre_userdata additional_security_group_ids metadata_http_endpoint metadata_http_tokens
    metadata_http_put_response_hop_limit"""
_FROM_WORKERS = {
    "asg_desired_capacity": "desired_capacity",
    "asg_max_size": "max_capacity",
    "asg_min_size": "min_capacity",
    "instance_type": "instance_types",
    "root_volume_size": "disk_size",
    "root_volume_type": "disk_type",
    "root_iops": "disk_iops",
    "root_volume_throughput": "disk_throughput",
    "root_encrypted": "disk_encrypted",
    "root_kms_key_id": "disk_kms_key_id",
} | {key: key for key in _SAME_NAME.split()}
KEYS = {*_GROUPS, *_DEFAULTS, *_FOR_EACH_GROUP}


def translate_compute(ledger: Ledger, inputs: Inputs) -> None:
    for key, given in inputs.items():
        ledger.not_needed(given, "It is unset." if given.is_unset else "No group takes it.")
        if key in _DEFAULTS:
            for part in given.parts.values():
                ledger.not_needed(part, "No group takes it.")
    given_inputs = {key: given for key, given in inputs.items() if not given.is_unset}
    for key, kind in _GROUPS.items():
        if key in given_inputs and given_inputs[key].value not in ({}, []):
            shared, is_open = _shared(ledger, given_inputs, kind)
            groups.add_all(ledger, kind, given_inputs[key], shared, is_open)


def _shared(ledger: Ledger, inputs: Inputs, kind: Kind) -> tuple[Inputs, bool]:
    shared: Inputs = {}
    is_open = False
    for key, (name, kinds) in _FOR_EACH_GROUP.items():
        if key in inputs and kind in kinds:
            shared[name] = inputs[key]
    if kind is MANAGED and (workers := inputs.get("workers_group_defaults")):
        shared |= {_FROM_WORKERS[k]: v for k, v in workers.parts.items() if k in _FROM_WORKERS}
        is_open = not isinstance(workers.value, dict)
        if is_open:
            ledger.unsupported(
                workers, "Managed groups inherit from it. Repeat it in each by hand."
            )
    for key, given in inputs.items():
        if _DEFAULTS.get(key) is not kind:
            continue
        if isinstance(given.value, dict):
            shared |= given.parts
            ledger.moved(given, f"{kind.key}.*")
        elif kind.defaults_key and put(ledger.config, kind.defaults_key, given.value):
            is_open = True
            ledger.moved(given, kind.defaults_key)
        else:
            ledger.unsupported(given, f"Only Terraform knows it. Repeat it in each of {kind.key}.")
    return shared, is_open
