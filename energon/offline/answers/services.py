"""EKS, and the services that have only a lookup or two."""

from energon.config.foundation.tags import CLUSTER_TAG, GROUP_TAG
from energon.offline import catalog
from energon.offline.account import Cluster, KmsKey
from energon.offline.answers.question import NO_RESOURCE, Answer, NoAnswer, Question, answers, only


@answers("cloudwatch", "getLogGroup")
def _log_group(ask: Question) -> Answer:
    names = (name for name in ask.account.log_groups if name == ask["name"])
    return {"name": only(names, "Log Group", "empty result")}


@answers("s3", "getBucket")
def _bucket(ask: Question) -> Answer:
    only((name for name in ask.account.buckets if name == ask["bucket"]), "S3 Bucket", NO_RESOURCE)
    return {"bucketRegion": ask.account.region}


@answers("ssm", "getParameter")
def _parameter(ask: Question) -> Answer:
    value = ask.account.parameters.get(ask["name"]) or catalog.stock_parameters().get(ask["name"])
    if value is None:
        raise NoAnswer(f"reading SSM Parameter ({ask['name']}): {NO_RESOURCE}")
    return {"value": value}


@answers("secretsmanager", "getSecretVersion")
def _secret(ask: Question) -> Answer:
    name = catalog.secret_name(ask["secretId"])
    if name not in ask.account.secrets:
        raise NoAnswer(f"reading Secrets Manager Secret Version ({name}): {NO_RESOURCE}")
    return {"secretString": ask.account.secrets[name]}


@answers("eks", "getClusters")
def _clusters(ask: Question) -> Answer:
    return {"names": [cluster.name for cluster in ask.account.clusters]}


def _named_cluster(ask: Question, name: str) -> Cluster:
    return only((c for c in ask.account.clusters if c.name == name), "EKS Cluster", NO_RESOURCE)


@answers("eks", "getCluster")
def _cluster(ask: Question) -> Answer:
    cluster = _named_cluster(ask, ask["name"])
    return {"version": cluster.version, "tags": cluster.tags}


def _groups_of(ask: Question, cluster: str) -> Answer:
    return {"names": [g for c in ask.account.clusters if c.name == cluster for g in c.node_groups]}


answers("eks", "getNodeGroups")(lambda ask: _groups_of(ask, ask["clusterName"]))
answers("autoscaling", "getAmiIds")(
    lambda ask: _groups_of(ask, ask.filter(f"tag:{CLUSTER_TAG}")[0])
)


@answers("eks", "getNodeGroup")
def _node_group(ask: Question) -> Answer:
    version = _named_cluster(ask, ask["clusterName"]).version
    return {"nodeGroupName": ask["nodeGroupName"], "version": version}


@answers("autoscaling", "getGroup")
def _scaling_group(ask: Question) -> Answer:
    mark = {"key": GROUP_TAG, "value": f"nodes-{ask['name']}:"}
    return {"minSize": 1, "desiredCapacity": 1, "maxSize": 1, "tags": [mark]}


@answers("eks", "getAccessEntry")
def _access_entry(ask: Question) -> Answer:
    """Only the caller, who created the account's clusters, has an access entry."""
    if ask["principalArn"] != ask.account.caller_arn:
        raise NoAnswer(f"reading EKS Access Entry: {NO_RESOURCE}")
    return {"tags": {}}


@answers("eks", "getAddonVersion")
def _addon_version(ask: Question) -> Answer:
    name, version = ask["addonName"], ask["kubernetesVersion"]
    if not (versions := catalog.addon_versions(name, version)):
        raise NoAnswer(f"reading EKS Add-On version info ({name}, {version}): empty result")
    default = catalog.default_addon_version(name, version)
    return {"version": versions[0] if ask["mostRecent"] else default}


@answers("route53", "getZone")
def _hosted_zone(ask: Question) -> Answer:
    wanted = (ask["name"], bool(ask["privateZone"]))
    zones = ask.account.hosted_zones
    matches = (z for z in zones if z.id == ask["zoneId"] or (z.name, z.private) == wanted)
    zone = only(matches, "Route 53 Hosted Zone")
    return {"zoneId": zone.id, "name": zone.name}


@answers("acm", "getCertificate")
def _certificate(ask: Question) -> Answer:
    here = [each for each in ask.account.certificates if f":{ask.region}:" in each.arn]
    found = [each for each in here if each.domain == ask["domain"]]
    certificate = only(found[-1:], "ACM Certificate")
    return {"arn": certificate.arn, "certificate": catalog.certificate_pem(certificate)}


def _keys_named(ask: Question, arn: str) -> list[KmsKey]:
    """The key with this ARN, or with the alias that has this ARN."""
    return [
        key
        for key in ask.account.kms_keys
        if arn in (key.arn, *(key.arn.partition("key/")[0] + alias for alias in key.aliases))
    ]


@answers("kms", "getAlias")
def _key_alias(ask: Question) -> Answer:
    key = only(_keys_named(ask, ask.arn("kms", ask["name"])), "KMS Alias", "empty result")
    return {"targetKeyArn": key.arn}


@answers("kms", "getKey")
def _key(ask: Question) -> Answer:
    key = only(_keys_named(ask, ask["keyId"]), "KMS Key", NO_RESOURCE)
    kind = {"keyManager": key.manager, "keySpec": key.spec, "keyUsage": key.usage}
    return {"arn": key.arn, "keyState": key.state, **kind}
