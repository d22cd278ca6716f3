"""A program that knows Energon only through the generated SDK."""

import pulumi
import pulumi_aws as aws
import pulumi_energon as energon

settings = pulumi.Config()
account = aws.Provider("mine", region="us-east-1")
policy = aws.iam.Policy(
    "extra",
    policy='{"Version": "2012-10-17", "Statement": '
    '[{"Effect": "Allow", "Action": "s3:ListAllMyBuckets", "Resource": "*"}]}',
)
group = energon.ManagedNodeGroupArgs(
    min_size=2,
    desired_size=2,
    max_size=4,
    labels={"team_name": "a", "maxSize": "b"},
    iam_role_additional_policies={"extra": policy.arn},
)
keys = settings.require_object("keys")
if settings.get_bool("bad"):
    keys |= {"vpc_id": pulumi.Output.from_input("x"), "env": pulumi.Output.secret("hunter2")}
    keys |= {"tags": {"policy": policy.arn}, "eks_version": "one"}

cluster = energon.EnergonCluster(
    "main",
    **keys,
    eks_managed_node_groups={"batch_jobs": group},
    opts=pulumi.ResourceOptions(providers=[account]),
)
pulumi.export("name", cluster.cluster_name)
pulumi.export("groups", cluster.eks_managed_node_groups)
pulumi.export("has_argocd", cluster.argocd_url.apply(bool))
