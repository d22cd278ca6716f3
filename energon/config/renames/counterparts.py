"""Keys of ours that go by another name in a neighbouring place."""

from energon.config.renames.entries import Renamed, Unsupported, table


def _main_group(to: str, key: str) -> Renamed:
    note = f"That is for the main group. Others have eks_managed_node_groups.<name>.{key}."
    return Renamed(to, note)


AT_TOP = table(
    {
        key: _main_group(to, key)
        for key, to in {
            "instance_types": "eks_main_node_instance_types",
            "min_size": "eks_main_nodes_min_size",
            "max_size": "eks_main_nodes_max_size",
            "desired_size": "eks_main_nodes_desired_size",
            "disk_size": "eks_main_node_disk_size",
            "ami_id": "custom_ami_id",
            "labels": "node_labels",
            "taints": "node_taints",
            "pre_bootstrap_user_data": "node_pre_bootstrap_script",
            "post_bootstrap_user_data": "node_post_bootstrap_script",
            "bootstrap_extra_args": "node_bootstrap_extra_args",
        }.items()
    }
)

_IN_ANY_POOL = table({"custom_ami_id": "ami_id", "node_labels": "labels", "node_taints": "taints"})
_IN_ANY_GROUP = _IN_ANY_POOL | table(
    {
        "eks_node_tags": "tags",
        "node_pre_bootstrap_script": "pre_bootstrap_user_data",
        "node_post_bootstrap_script": "post_bootstrap_user_data",
        "node_bootstrap_extra_args": "bootstrap_extra_args",
    }
)

IN_MANAGED_GROUP = _IN_ANY_GROUP | table(
    {
        "instance_type": Renamed("instance_types", "Give a list."),
        "eks_version": Renamed(
            "kubernetes_version", "That holds one group back. eks_version belongs at the top level."
        ),
    }
)

IN_SELF_MANAGED_GROUP = _IN_ANY_GROUP | table(
    {
        "instance_types": Renamed(
            "instance_type", "For several, use mixed_instances_policy.launch_template.override."
        ),
        "capacity_type": Renamed(
            "mixed_instances_policy.instances_distribution.on_demand_percentage_above_base_capacity",
            "For SPOT, write 0.",
        ),
        "update_config": Renamed("instance_refresh.preferences", "It has keys of its own."),
    }
)

IN_NODE_POOL = _IN_ANY_POOL | table(
    {
        "capacity_type": Renamed("capacity_types", "Give a list."),
        "instance_type instance_types": Unsupported("Set instance_families and instance_sizes."),
    }
)
