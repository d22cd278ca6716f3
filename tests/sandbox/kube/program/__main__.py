import os

import pulumi
import pulumi_kubernetes as k8s

# As with a new cluster, the first preview knows neither the kubeconfig nor the identifier.
bootstrap = k8s.Provider("bootstrap")
marker = k8s.helm.v3.Release(
    "marker", chart="marker", opts=pulumi.ResourceOptions(provider=bootstrap)
)
provider = k8s.Provider(
    "cluster",
    kubeconfig=marker.status.apply(lambda _: os.environ["CLUSTER_KUBECONFIG"]),
    cluster_identifier=marker.status.name,
)
opts = pulumi.ResourceOptions(provider=provider)

namespace = k8s.core.v1.Namespace("apps", metadata={"name": "apps"}, opts=opts).metadata.name
k8s.core.v1.Secret(
    "login",
    metadata={"namespace": namespace},
    string_data={"password": pulumi.Config().require("password")},
    opts=opts,
)
k8s.storage.v1.StorageClass(
    "fast",
    metadata={"name": "fast", "labels": {"example.com/team": "a"}},
    provisioner="ebs.csi.aws.com",
    parameters={"type": os.environ.get("VOLUME_TYPE", "gp3")},
    opts=opts,
)
k8s.storage.v1.StorageClassPatch(
    "gp2", metadata={"name": "gp2", "annotations": {"patched": "yes"}}, opts=opts
)
argo = k8s.helm.v3.Release(
    "argo",
    name="argo",
    namespace=namespace,
    chart="argo-cd",
    version="10.1.1",
    values={"server": {"replicas": 2, "extraArgs": []}},
    opts=opts,
)
k8s.apiextensions.CustomResource(
    "root",
    api_version="argoproj.io/v1alpha1",
    kind="Application",
    metadata={"name": "root", "namespace": namespace},
    spec={"project": "default"},
    opts=pulumi.ResourceOptions(provider=provider, depends_on=[argo]),
)
