import pulumi_eks as eks

from energon import ClusterConfig, EnergonCluster

cluster = EnergonCluster(
    "main", ClusterConfig.from_stack(ami_type=eks.AmiType.AL2023_X86_64_STANDARD)
)
cluster.add_managed_node_group(
    "batch",
    operating_system=eks.OperatingSystem.BOTTLEROCKET,
    instance_types=["m6i.xlarge"],
    scaling_config={"min_size": 1, "desired_size": 1, "max_size": 4},
)
