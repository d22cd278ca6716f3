import json

import boto3
import pytest

from energon.offline.account import Account, Subnet, Vpc
from energon.sandbox import Sandbox

SUBNETS = [
    Subnet(
        id=f"subnet-0000000000000000{n}",
        zone=f"us-east-1{letter}",
        zone_id=f"use1-az{n}",
        cidr_block=f"10.0.{n}.0/24",
    )
    for n, letter in ((1, "a"), (2, "b"))
]
ACCOUNT = Account(
    vpcs=[Vpc(id="vpc-00000000000000001", cidr_blocks=["10.0.0.0/16"], subnets=SUBNETS)]
)
TRUST = {
    "Version": "2012-10-17",
    "Statement": [
        {
            "Effect": "Allow",
            "Action": "sts:AssumeRole",
            "Principal": {"Service": "eks.amazonaws.com"},
        }
    ],
}


@pytest.mark.sandbox
def test_kubectl_reaches_a_cluster_after_update_kubeconfig(tmp_path, monkeypatch):
    (tmp_path / "Pulumi.yaml").write_text("name: p\nruntime: python\n")
    with Sandbox(tmp_path, ACCOUNT) as sandbox:
        monkeypatch.setattr("os.environ", sandbox.env)
        aws = boto3.Session()
        iam, eks = aws.client("iam"), aws.client("eks")
        role = iam.create_role(RoleName="eks", AssumeRolePolicyDocument=json.dumps(TRUST))["Role"]
        policy = "arn:aws:iam::aws:policy/AmazonEKSClusterPolicy"
        iam.attach_role_policy(RoleName="eks", PolicyArn=policy)
        eks.create_cluster(
            name="one",
            roleArn=role["Arn"],
            resourcesVpcConfig={"subnetIds": [subnet.id for subnet in SUBNETS]},
            accessConfig={"authenticationMode": "API"},
        )
        eks.get_waiter("cluster_active").wait(name="one", WaiterConfig={"Delay": 1})

        def run(command):
            return sandbox.run(command.split(), capture_output=True, text=True)

        assert "ResourceNotFoundException" in run("aws eks update-kubeconfig --name two").stderr
        assert run("aws eks update-kubeconfig --name one").returncode == 0
        classes = run("kubectl get storageclasses --output name")
        assert classes.stdout == "storageclass.storage.k8s.io/gp2\n", classes.stderr
