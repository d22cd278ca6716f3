"""What `fips` sets, and each thing that it names because it cannot comply."""

import base64
import json

import pulumi
import pulumi_aws as aws
import pytest
from botocore.endpoint_provider import EndpointProvider
from botocore.loaders import create_loader

from energon import ClusterConfig, EnergonCluster
from energon.config.platform.addon_kinds import ADDON_KINDS
from energon.config.platform.controllers import CONTROLLERS
from energon.direct.aws import Clients
from energon.lookups.foundation.fips_endpoints import is_always_fips, without_fips
from energon.offline.stand_ins import place_of
from energon.testing import plan
from tests import deployer
from tests.helpers import (
    AMI,
    BARE,
    BASE,
    account,
    addon_values,
    attempt,
    by_key,
    chart_values,
    invalid,
    planned,
    refused,
    warnings,
)
from tests.lookups.test_reach import SERVICES, closed

GOVCLOUD = "us-gov-west-1"
REGIONS = ["us-east-1", "us-east-2", "us-west-1", "us-west-2", "us-gov-east-1", GOVCLOUD]
FIPS = {"fips": True, "ami_type": "BOTTLEROCKET_x86_64_FIPS"}
PROVIDER = {"aws:useFipsEndpoint": True, "aws:region": GOVCLOUD}
VARIABLE = {"name": "AWS_USE_FIPS_ENDPOINT", "value": "true"}
POLICY = "ELBSecurityPolicy-TLS13-1-2-FIPS-2023-04"
ALB = "alb.ingress.kubernetes.io/"
EVERYTHING = {"self_managed_node_groups": {"own": {}}, "enable_secrets_store_csi": True}
AGENT = "amazon-cloudwatch-observability"


def small(**keys):
    return FIPS | PROVIDER | BARE | {"domain_name": None} | keys


def said(**keys):
    return by_key(planned(**small(**keys)).warnings)


@pytest.fixture(scope="module")
def whole():
    return planned(**FIPS | PROVIDER | EVERYTHING, strict=True)


def test_every_controller_and_addon_that_calls_aws_is_sent_to_fips_endpoints(whole):
    assert VARIABLE in chart_values(whole, "/karpenter")["controller"]["env"]
    assert VARIABLE in chart_values(whole, "termination-handler")["extraEnv"]
    balancer = chart_values(whole, "aws-load-balancer-controller")
    assert balancer["env"] == {VARIABLE["name"]: "true"}
    assert balancer["defaultSSLPolicy"] == POLICY
    assert addon_values(whole, "vpc-cni")["extraEnv"] == [VARIABLE]
    assert addon_values(whole, AGENT)["agent"]["env"] == [VARIABLE]
    region = {"name": "AWS_REGION", "value": GOVCLOUD}
    assert sorted(addon_values(whole, "external-dns")["env"], key=str) == [region, VARIABLE]
    assert addon_values(whole, "ebs-csi-driver")["fips"] is True
    assert addon_values(whole, "efs-csi-driver")["useFIPS"] is True
    assert addon_values(whole, "secrets-store")["useFipsEndpoint"] is True


def test_whatever_gets_a_role_has_a_way_to_fips_endpoints():
    rows = [row for row in (*CONTROLLERS, *ADDON_KINDS.values()) if row.service_account]
    assert len(rows) >= 8
    assert [row for row in rows if not (row.fips and row.fips.services)] == []


def test_a_strict_govcloud_stack_is_told_what_cannot_comply(whole):
    assert set(by_key(whole.warnings)) == {"enable_argocd", "enable_eks_pod_identities"}
    assert said(enable_eks_pod_identities=False) == {}


def test_the_advice_about_argo_cd_ends_once_another_build_is_named():
    own = {"global": {"image": {"repository": "registry.example.com/fips/argocd"}}}
    assert "enable_argocd" not in by_key(planned(**FIPS | PROVIDER, argocd_values=own).warnings)


@pytest.mark.parametrize("auto_mode", [False, True])
def test_the_load_balancer_has_a_fips_policy_and_reaches_argo_cd_over_tls(whole, auto_mode):
    auto = {"compute_config": {"enabled": True, "node_pools": []}, "create_main_node_group": True}
    found = planned(**FIPS | PROVIDER | auto) if auto_mode else whole
    values = chart_values(found, "argo-cd")
    annotations = values["server"]["ingress"]["annotations"]
    names = ("ssl-policy", "backend-protocol", "healthcheck-protocol")
    assert [annotations[ALB + name] for name in names] == [POLICY, "HTTPS", "HTTPS"]
    assert values["configs"]["params"]["server.insecure"] is False
    assert ("NodeClass" in by_key(found.warnings).get("compute_config", "")) == auto_mode


def test_the_users_variables_are_kept_beside_the_switch():
    own = {"name": "LOG_OUTPUT_PATHS", "value": "stdout"}
    keys = small(
        enable_karpenter=True,
        karpenter_values={"controller": {"env": [own]}},
        addons={"vpc-cni": {"configuration_values": {"extraEnv": [own]}}},
        strict=True,
    )
    found = planned(**keys | {"aws:region": "us-east-1"})
    karpenter = chart_values(found, "/karpenter")
    assert karpenter["controller"]["env"] == [own, VARIABLE]
    assert addon_values(found, "vpc-cni")["extraEnv"] == [own, VARIABLE]
    assert karpenter["settings"]["isolatedVPC"] is True


def argocd(annotations=None, **values):
    prefixed = {ALB + name: value for name, value in (annotations or {}).items()}
    return {"argocd_values": {"server": {"ingress": {"annotations": prefixed}}} | values}


def addon(name, **values):
    return {"addons": {name: {"configuration_values": values}}}


OFF = [VARIABLE | {"value": "false"}]
INSECURE = {"params": {"server.insecure": True}}


@pytest.mark.parametrize(
    ("keys", "path"),
    [
        (addon("aws-ebs-csi-driver", fips=False), ".fips"),
        (addon("vpc-cni", extraEnv=OFF), ".extraEnv"),
        (addon("vpc-cni", env={"AWS_EC2_ENDPOINT": "https://ec2.example"}), ".AWS_EC2_ENDPOINT"),
        ({"karpenter_values": {"controller": {"env": OFF}}}, ".controller.env"),
        ({"karpenter_values": {"settings": {"isolatedVPC": False}}}, ".isolatedVPC"),
        ({"karpenter_values": {"settings": {"enableZonalShift": True}}}, ".enableZonalShift"),
        (argocd({"ssl-policy": "ELBSecurityPolicy-2016-08"}), "/ssl-policy"),
        (argocd({"backend-protocol": "HTTP"}, configs=INSECURE), "/backend-protocol"),
        ({"argocd_values": {"server": {"extraArgs": ["--insecure"]}}}, ".extraArgs"),
    ],
)
def test_a_value_that_undoes_fips_is_named(keys, path):
    (message,) = (text for key, text in warnings(**FIPS | keys).items() if key.endswith(path))
    assert "a value that fips sets" in message


def test_another_fips_policy_is_accepted_and_half_of_plain_http_is_refused():
    assert (
        warnings(**FIPS | argocd({"ssl-policy": "ELBSecurityPolicy-TLS13-1-3-FIPS-2023-04"})) == {}
    )
    errors = invalid(**FIPS | argocd(configs=INSECURE))
    assert list(errors) == ["argocd_values.configs.params.server.insecure"]


def test_groups_and_pools_get_the_fips_variant_for_their_machines():
    groups = {"arm": ["m7g.large"], "gpu": ["g5.xlarge"], "neuron": ["inf2.xlarge"]}
    keys = small(
        ami_type=None,
        create_main_node_group=False,
        eks_managed_node_groups={
            k: {"instance_types": v, "min_size": 2} for k, v in groups.items()
        },
        enable_karpenter=True,
        karpenter_node_pools={"gpu": {"instance_families": ["g5g"]}},
    )
    found = planned(**keys)
    assert {name: found.one("NodeGroup", name).inputs["amiType"] for name in groups} == {
        "arm": "BOTTLEROCKET_ARM_64_FIPS",
        "gpu": "BOTTLEROCKET_x86_64_NVIDIA_FIPS",
        "neuron": "BOTTLEROCKET_x86_64_FIPS",
    }
    assert "aws-k8s-1.36-nvidia-fips/arm64/" in json.dumps(found.lookups)
    assert found.one("EC2NodeClass").inputs["spec"]["amiFamily"] == "Bottlerocket"


def test_each_stock_image_that_is_not_fips_is_refused_under_its_own_key():
    gpu = {"ami_type": "AL2023_x86_64_NVIDIA", "instance_types": ["g5.xlarge"]}
    errors = refused(
        **small(
            ami_type="BOTTLEROCKET_x86_64",
            eks_managed_node_groups={"gpu": gpu, "inherits": {}},
            self_managed_node_groups={"win": {"ami_type": "WINDOWS_CORE_2022_x86_64"}},
            enable_karpenter=True,
            karpenter_node_pools={"arm": {"ami_type": "AL2023_ARM_64_STANDARD"}},
        )
    )
    expected = {
        "ami_type": "Use BOTTLEROCKET_x86_64_FIPS",
        "eks_managed_node_groups.gpu.ami_type": "Use BOTTLEROCKET_x86_64_NVIDIA_FIPS",
        "self_managed_node_groups.win.ami_type": "none for Windows",
        "karpenter_node_pools.arm.ami_type": "Use BOTTLEROCKET_ARM_64_FIPS",
    }
    assert errors.keys() == expected.keys()
    assert all(text in errors[key] for key, text in expected.items())


@pytest.mark.parametrize(
    ("keys", "key"),
    [
        ({"gold_image_date": "2026-11", "ami_type": BASE["ami_type"]}, "gold_image_date"),
        ({"custom_ami_id": AMI}, "custom_ami_id"),
        ({"eks_managed_node_groups": {"x": {"ami_id": AMI}}}, "eks_managed_node_groups.x.ami_id"),
    ],
)
def test_an_image_of_ones_own_gets_advice_that_strict_lets_through(keys, key):
    assert "cannot tell whether it runs in FIPS mode" in said(**keys, strict=True)[key]


@pytest.mark.parametrize("variant", ["1.36", "1.36-fips"])
def test_bottlerockets_own_image_by_id_is_judged_by_its_variant(variant):
    keys = FIPS | BARE | {"custom_ami_id": AMI}
    name = f"bottlerocket-aws-k8s-{variant}-x86_64-v1.66.0-1a2b3c4d"
    image = account(**keys).images[0].model_dump() | {"name": name}
    found = attempt(account({"images": [image]}, **keys), **keys)
    assert "custom_ami_id" not in by_key(found.warnings)
    assert list(by_key(found.errors)) == ([] if "fips" in variant else ["custom_ami_id"])


def test_a_node_setting_that_turns_fips_endpoints_off_is_named():
    profile = base64.b64encode(b"[default]\nuse_fips_endpoint=false\n").decode()
    found = said(node_bootstrap_extra_args=f'[settings.aws]\nconfig = "{profile}"\n')
    assert "ordinary endpoints" in found["node_bootstrap_extra_args"]


@pytest.mark.parametrize(
    ("keys", "key"),
    [
        ({"fargate_profiles": {"x": {"selectors": [{"namespace": "x"}]}}}, "fargate_profiles"),
        ({"compute_config": {"enabled": True}}, "compute_config.node_pools"),
        ({"aws:region": "eu-west-1"}, "fips"),
        ({"aws:region": "ca-central-1"}, "fips"),
        ({"aws:region": "cn-north-1"}, "fips"),
    ],
)
def test_what_has_no_fips_image_or_endpoint_is_refused(keys, key):
    assert "FIPS" in refused(**small(**{"aws:region": "us-west-2"} | keys))[key].upper()


def test_what_fips_does_not_reach_is_named():
    found = said(
        **{"aws:region": "us-east-1"},
        remote_network_config={"remote_node_networks": {"cidrs": ["172.16.0.0/18"]}},
        addons={"aws-guardduty-agent": {}, "aws-fsx-csi-driver": {}, "metrics-server": {}},
        enable_karpenter=True,
        image_registry="123456789012.dkr.ecr.us-east-1.amazonaws.com",
    )
    assert "FIPS mode yourself" in found["remote_network_config"]
    assert "123456789012.dkr.ecr-fips.us-east-1.amazonaws.com" in found["image_registry"]
    named = {key for key, text in found.items() if "knows no FIPS setting" in text}
    assert named == {"addons.aws-guardduty-agent", "addons.aws-fsx-csi-driver"}


def test_container_logs_are_named_outside_govcloud_until_they_are_off_or_redirected():
    keys = {"aws:region": "us-east-1", "enable_observability": True}
    assert "logs-fips.us-east-1.amazonaws.com" in said(**keys)["enable_observability"]
    output = "[OUTPUT]\n  Name cloudwatch_logs\n  endpoint logs-fips.us-east-1.amazonaws.com\n"
    files = {"application-log.conf": output, "dataplane-log.conf": "", "host-log.conf": ""}
    for logs in ({"enabled": False}, {"fluentBit": {"config": {"extraFiles": files}}}):
        assert "enable_observability" not in said(**keys | addon(AGENT, containerLogs=logs))


def test_a_closed_network_needs_the_fips_endpoints():
    keys = FIPS | {"image_registry": "mirror.example.com"}
    names = "ec2-fips, ecr-fips.api, ecr-fips.dkr, eks-fips, elasticfilesystem-fips, "
    names += "elasticloadbalancing-fips, logs-fips, sqs-fips"
    assert f"for {names}." in refused(closed(), **keys)["vpc_endpoint_lookup_overrides"]
    replaced = {"eks", "sqs", "elasticloadbalancing", "elasticfilesystem"}
    kept = set(SERVICES.split()) - replaced
    found = planned(closed(" ".join([*kept, *names.split(", ")])), **keys)
    assert found.outputs["vpc_endpoint_ids"]["ecr-fips.dkr"] == "vpce-ecr-fips.dkr"


@pytest.mark.parametrize("is_set", [False, True])
def test_the_provider_must_use_fips_endpoints_too(is_set):
    def program():
        provider = aws.Provider("own", region=GOVCLOUD, use_fips_endpoint=is_set)
        config = ClusterConfig(**BASE | BARE | FIPS)
        EnergonCluster("main", config, opts=pulumi.ResourceOptions(providers=[provider]))

    assert ("aws:useFipsEndpoint" in by_key(plan(program, {}).warnings)) != is_set
    assert ("aws:useFipsEndpoint" in said(**{"aws:useFipsEndpoint": is_set})) != is_set


@pytest.mark.parametrize(
    ("setting", "host"), [("true", "kms-fips"), ("false", "kms"), (None, "kms")]
)
def test_energons_own_calls_follow_the_provider(setting, host):
    settings = {"accessKey": "a", "secretKey": "b", "useFipsEndpoint": setting}
    client = Clients(settings, GOVCLOUD).client("kms")
    assert client.meta.endpoint_url == f"https://{host}.{GOVCLOUD}.amazonaws.com"


# The names of the rule sets, where they differ from those in the endpoint data.
RULE_SETS = {
    "elasticloadbalancing": "elbv2",
    "elasticfilesystem": "efs",
    "monitoring": "cloudwatch",
}
CALLED = {s for row in (*CONTROLLERS, *ADDON_KINDS.values()) if row.fips for s in row.fips.services}


def test_the_rule_sets_that_current_sdks_follow_agree_on_govclouds_special_cases():
    loader = create_loader()
    for service in sorted(CALLED | {"sts", "kms"}):
        rules = loader.load_service_model(RULE_SETS.get(service, service), "endpoint-rule-set-1")
        resolve = EndpointProvider(rules, loader.load_data("partitions")).resolve_endpoint
        for region in REGIONS:
            ordinary, fips = (
                resolve(Region=region, UseFIPS=on, ServiceType="ACM").url for on in (False, True)
            )
            place = place_of("123456789012", region)
            assert is_always_fips(place, service) == (ordinary == fips), (service, region)


@pytest.mark.parametrize("region", REGIONS)
def test_every_service_that_pods_or_the_deployer_call_has_a_fips_endpoint(region):
    prefixes = {a.partition(":")[0] for each in deployer.STATEMENTS for a in each["Action"]}
    # EKS calls these two for a managed Argo CD, with the deployer's rights.
    prefixes -= {"identitystore", "sso"}
    # Only the doctor calls this one, and it lists a service that it cannot reach as not run.
    prefixes -= {"servicequotas"}
    services = {"monitoring" if each == "cloudwatch" else each for each in prefixes} | CALLED
    place = place_of("123456789012", region)
    lacking = ["api.pricing", "arc-zonal-shift", "eks-auth"]
    assert without_fips(place, [*services, *lacking]) == lacking
