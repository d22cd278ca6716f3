"""A little of everything that the bridge does. EDITED=1 makes two updates and two replacements."""

import os

import pulumi
import pulumi_aws as aws
import pulumi_tls as tls

edited = "EDITED" in os.environ
statement = {
    "Effect": "Allow",
    "Action": "sts:AssumeRole",
    "Principal": {"Service": "eks.amazonaws.com"},
}
role = aws.iam.Role(
    "role",
    assume_role_policy=pulumi.Output.json_dumps(
        {"Version": "2012-10-17", "Statement": [statement]}
    ),
    description=pulumi.Output.secret(os.environ["CANARY"]),
    tags={"note": pulumi.Output.secret(os.environ["CANARY"])},
)
aws.cloudwatch.LogGroup("logs", name="/app", retention_in_days=30 if edited else 7)
vpc = aws.ec2.get_vpc(cidr_block="10.0.0.0/16")
aws.ec2.SecurityGroup(
    "named", vpc_id=vpc.id, name="named", description="after" if edited else "before"
)
aws.cloudwatch.LogGroup(
    "ignored",
    name="/ignored",
    retention_in_days=7,
    opts=pulumi.ResourceOptions(ignore_changes=["retentionInDays"]),
)
group = aws.ec2.SecurityGroup("group", vpc_id=vpc.id)
aws.vpc.SecurityGroupIngressRule(
    "https",
    security_group_id=group.id,
    cidr_ipv4="10.0.0.0/8",
    ip_protocol="tcp",
    from_port=443,
    to_port=444 if edited else 443,
)
key = tls.PrivateKey("key", algorithm="ECDSA" if edited else "ED25519")

elsewhere = aws.Provider(
    "elsewhere",
    region="us-west-2",
    profile="absent",
    endpoints=[{"logs": "http://127.0.0.1:1", "sts": "http://127.0.0.1:1"}],
)
west = aws.cloudwatch.LogGroup("west", opts=pulumi.ResourceOptions(provider=elsewhere))

pulumi.export("account", aws.get_caller_identity_output().account_id)
pulumi.export("role", role.name)
pulumi.export("description", group.description)
pulumi.export("tags", group.tags_all)
pulumi.export("west", west.arn)
pulumi.export("key", key.private_key_pem)
