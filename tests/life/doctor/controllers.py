"""Plays the kubelets and controllers of a sound cluster, which the sandbox does not run."""

from energon.sandbox.kube.api import reference, root_of

MERGE = "application/merge-patch+json"
NODE_CLASS = reference("karpenter.k8s.aws/v1", "EC2NodeClass", "default")
POOL = reference("karpenter.sh/v1", "NodePool", "default")
APPLICATION = reference("argoproj.io/v1alpha1", "Application", "shop", "argocd")
INGRESS = reference("networking.k8s.io/v1", "Ingress", "argocd-server", "argocd")
POD = reference("v1", "Pod", "karpenter-5d8f-x7k2p", "kube-system")
HOST = "argocd-demo-dev.example.internal"
LONG_AGO = "2020-01-01T00:00:00Z"


def conditions(message="", **statuses):
    common = {"message": message, "lastTransitionTime": LONG_AGO}
    return {
        "conditions": [{"type": k, "reason": k, "status": v} | common for k, v in statuses.items()]
    }


READY = conditions(Ready="True")
SYNCED = {"health": {"status": "Healthy"}, "sync": {"status": "Synced"}}


class Controllers:
    def __init__(self, clinic):
        self.clinic, self.api = clinic, clinic.api()
        self.ec2, self.elbv2 = clinic.client("ec2"), clinic.client("elbv2")
        (reservation,) = self.ec2.describe_instances()["Reservations"]
        (self.instance,) = reservation["Instances"]
        self.node = reference("v1", "Node", "own-1")
        self.node["spec"] = {"providerID": f"aws:///us-east-1a/{self.instance['InstanceId']}"}

    def start(self):
        self.add(self.node, READY)
        self.add(POD | {"spec": {"containers": [{"name": "controller", "image": "karpenter:1"}]}})
        self.set_status(POD, READY | {"phase": "Running"})
        for target in (NODE_CLASS, POOL):
            self.set_status(target, READY)
        self.set_status(APPLICATION, SYNCED)
        self._balance_load()

    def add(self, target, status=None):
        self.api.create(target, "controller")
        if status:
            self.set_status(target, status)

    def set_status(self, target, status):
        """Replaces the whole status. A CRD that accepts any field has no path for it."""
        path = self.api.path(target)
        offered = self.api.request("GET", root_of(target["apiVersion"]))["resources"]
        has_path = f"{path.split('/')[-2]}/status" in [each["name"] for each in offered]
        self.api.request(
            "PUT", path + "/status" * has_path, self.api.get(target) | {"status": status}
        )

    def point_record(self, target, action="UPSERT"):
        route53 = self.clinic.client("route53")
        alias = {"HostedZoneId": "Z35SXDOTRQ7X7K", "DNSName": target, "EvaluateTargetHealth": True}
        change = {
            "Action": action,
            "ResourceRecordSet": {"Name": HOST, "Type": "A", "AliasTarget": alias},
        }
        zone = route53.list_hosted_zones()["HostedZones"][0]["Id"]
        route53.change_resource_record_sets(HostedZoneId=zone, ChangeBatch={"Changes": [change]})

    def _balance_load(self):
        subnets = self.clinic.outputs()["private_subnet_ids"]
        (balancer,) = self.elbv2.create_load_balancer(Name="argocd", Subnets=subnets)[
            "LoadBalancers"
        ]
        (group,) = self.elbv2.create_target_group(
            Name="argocd", Protocol="HTTP", Port=8080, VpcId=balancer["VpcId"], TargetType="ip"
        )["TargetGroups"]
        self.group, self.address = group["TargetGroupArn"], balancer["DNSName"]
        forward = [{"Type": "forward", "TargetGroupArn": self.group}]
        self.elbv2.create_listener(
            LoadBalancerArn=balancer["LoadBalancerArn"],
            Protocol="HTTP",
            Port=80,
            DefaultActions=forward,
        )
        self.server = {
            "TargetGroupArn": self.group,
            "Targets": [{"Id": self.instance["PrivateIpAddress"]}],
        }
        self.elbv2.register_targets(**self.server)
        self.point_record(f"dualstack.{self.address}.")
        self.ingress = INGRESS | {"spec": {"rules": [{"host": HOST}]}}
        self.ingress["metadata"]["labels"] = {
            "app.kubernetes.io/name": "renamed-server",  # As with the chart's nameOverride.
            "app.kubernetes.io/instance": "argocd",
            "app.kubernetes.io/component": "server",
        }
        self.served = {"loadBalancer": {"ingress": [{"hostname": self.address}]}}
        self.add(self.ingress, self.served)
