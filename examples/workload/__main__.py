import pulumi
import pulumi_kubernetes as k8s

from energon import ClusterConfig, EnergonCluster

cluster = EnergonCluster("main", ClusterConfig.from_stack())
cluster.export()

on_cluster = pulumi.ResourceOptions(provider=cluster.kubernetes_provider)
namespace = k8s.core.v1.Namespace("web", metadata={"name": "web"}, opts=on_cluster)
labels = {"app": "web"}
k8s.apps.v1.Deployment(
    "web",
    metadata={"name": "web", "namespace": namespace.metadata.name},
    spec={
        "replicas": 2,
        "selector": {"match_labels": labels},
        "template": {
            "metadata": {"labels": labels},
            "spec": {"containers": [{"name": "web", "image": "nginx:1.29"}]},
        },
    },
    opts=on_cluster,
)
