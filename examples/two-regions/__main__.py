import pulumi
import pulumi_aws as aws

from energon import ClusterConfig, EnergonCluster

for name, region in {"east": "us-east-1", "west": "us-west-2"}.items():
    provider = aws.Provider(name, region=region)
    cluster = EnergonCluster(
        name,
        ClusterConfig.from_stack(cluster_custom_name=f"batcave-{name}"),
        pulumi.ResourceOptions(providers=[provider]),
    )
    pulumi.export(f"{name}_cluster_arn", cluster.cluster_arn)
