"""`energon doctor` before a first update. Each test breaks one thing, and then puts it back."""

import json
import os
import shutil
import ssl
from contextlib import ExitStack

import pytest
from botocore.exceptions import ClientError, EndpointConnectionError

from energon.config.platform.controllers import TERMINATION_HANDLER
from tests import deployer
from tests.eks_features import OKTA
from tests.helpers import DEPLOYER
from tests.life.doctor.clinic import (
    ADDRESS,
    DISCOVERY,
    PASSWORD,
    failing,
    not_run,
    only,
    opened,
    passed,
)

pytestmark = pytest.mark.sandbox

INDEX = "/charts/index.yaml"
MANIFEST = f"/v2/charts/{TERMINATION_HANDLER.chart}/manifests/{TERMINATION_HANDLER.version}"
ALL = {"Effect": "Allow", "Action": "*", "Resource": "*"}
STANDARD_VCPUS = "L-1216C47A"


@pytest.fixture(scope="module")
def clinic(tmp_path_factory):
    with opened(tmp_path_factory.mktemp("clinic")) as clinic:
        yield clinic


@pytest.fixture
def undo():
    with ExitStack() as stack:
        yield stack.callback


def document(*statements):
    return json.dumps({"Version": "2012-10-17", "Statement": list(statements)})


def test_a_sound_stack_has_no_finding_and_nothing_is_changed(clinic):
    report = clinic.doctor()
    assert (report.findings, report.status) == ([], 0)
    assert {each.check for each in report.passed} == {
        *("preview", "credentials", "aws_cli", "rights", "quotas", "endpoint", "charts", "okta")
    }
    assert len(passed(report, "charts")) == 5
    assert not_run(report, "nodes") == "The stack has no cluster yet."
    assert "has no value for On-Demand vCPUs of standard instances" in not_run(report, "quotas")
    assert clinic.aws.calls() == []


def test_a_refused_config_is_a_finding_and_exits_3(clinic):
    with clinic.edited(eks_verison="1.35"):
        done = clinic.run("energon", "doctor", "dev", "--json", check=False)
    report = json.loads(done.stdout)
    ((check, cause),) = ((each["check"], each["cause"]) for each in report["findings"])
    assert (done.returncode, report["status"], check) == (3, 3, "preview")
    assert "eks_verison" in cause
    assert {"rights", "quotas", "charts"} <= {each["check"] for each in report["not_run"]}


def test_a_missing_stack_is_an_error_in_json_too(clinic):
    done = clinic.run("energon", "doctor", "typo", "--json", check=False)
    assert (done.returncode, json.loads(done.stdout)["status"]) == (2, 2)
    assert "There is no stack typo" in json.loads(done.stdout)["error"]


def test_missing_credentials(clinic, monkeypatch):
    clinic.doctor()
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    report = clinic.doctor()
    only(report, "credentials", "Unable to locate credentials")
    assert not_run(report, "rights") == "It needs AWS credentials."


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (None, "`aws` is not on PATH"),
        ("echo 'Token has expired' >&2; exit 255", "Token has expired"),
        ('{aws} "$@" | {sed} s/v1beta1/v1alpha1/', "so old"),
    ],
)
def test_an_aws_cli_that_gives_no_token(clinic, monkeypatch, tmp_path, script, cause):
    clinic.doctor()
    if script:
        script = script.format(aws=shutil.which("aws"), sed=shutil.which("sed"))
        (tmp_path / "aws").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "aws").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    only(clinic.doctor(), "aws_cli", cause)


def test_a_provider_that_signs_in_otherwise_than_the_aws_cli(clinic):
    iam = clinic.client("iam")
    trust = document({"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"AWS": "*"}})
    role = iam.create_role(RoleName="ci", AssumeRolePolicyDocument=trust)["Role"]["Arn"]
    iam.put_role_policy(RoleName="ci", PolicyName="all", PolicyDocument=document(ALL))
    with clinic.edited(**{"aws:assumeRoles": [{"roleArn": role}]}):
        only(clinic.doctor(), "aws_cli", f"provider is {role}", f"it is {DEPLOYER}")

    hidden = iam.create_role(RoleName="canary-role", AssumeRolePolicyDocument=trust)["Role"]["Arn"]
    with clinic.edited(**{"aws:assumeRoles": [{"roleArn": clinic.encrypted(hidden)}]}):
        assert {each.check for each in clinic.doctor().findings} == {"aws_cli", "rights"}


@pytest.fixture
def allow(clinic, undo):
    """Gives the deployer these statements in place of all its rights."""

    def put(*statements):
        text = document(*statements)
        iam.put_role_policy(RoleName="deployer", PolicyName="everything", PolicyDocument=text)

    iam = clinic.client("iam")
    undo(put, ALL)
    return put


def test_the_documented_policies_suffice(clinic, allow):
    allow(*deployer.STATEMENTS)
    report = clinic.doctor()
    assert (report.findings, not_run(report, "rights")) == ([], "")
    assert passed(report, "rights")


def test_a_missing_action(clinic, allow):
    allow(*(each for each in deployer.STATEMENTS if each["Sid"] != "PassRoles"))
    only(clinic.doctor(), "rights", f"{DEPLOYER} may not use: iam:PassRole.", "No policy")


def test_a_policy_for_other_resources(clinic, allow):
    elsewhere = {"Resource": "arn:aws:ssm:*:*:parameter/other/*"}
    allow(*(s | elsewhere if s["Sid"] == "Records" else s for s in deployer.STATEMENTS))
    only(clinic.doctor(), "rights", "ssm:PutParameter")


def test_a_denied_action(clinic, allow):
    region = {"StringEquals": {"aws:RequestedRegion": "us-east-1"}}
    allow(ALL, ALL | {"Effect": "Deny", "Action": "eks:CreateCluster", "Condition": region})
    only(clinic.doctor(), "rights", "use: eks:CreateCluster.", "denies them")


def test_a_condition_on_an_unknown_fact_is_no_finding(clinic, allow):
    tagged = {"Condition": {"StringEquals": {"aws:RequestTag/team": "blue"}}}
    others = {"Effect": "Allow", "NotAction": "eks:CreateCluster", "Resource": "*"}
    allow(others, ALL | {"Action": "eks:CreateCluster"} | tagged)
    report = clinic.doctor()
    assert (report.findings, passed(report, "rights")) == ([], [])
    assert "decide eks:CreateCluster." in not_run(report, "rights")


def test_a_permissions_boundary(clinic, undo):
    iam, limit = (
        clinic.client("iam"),
        {"Effect": "Allow", "NotAction": "iam:CreateRole", "Resource": "*"},
    )
    arn = iam.create_policy(PolicyName="limit", PolicyDocument=document(limit))["Policy"]["Arn"]
    iam.put_role_permissions_boundary(RoleName="deployer", PermissionsBoundary=arn)
    undo(iam.delete_role_permissions_boundary, RoleName="deployer")
    only(clinic.doctor(), "rights", "use: iam:CreateRole.", "permissions boundary")


def test_a_service_control_policy(clinic, undo):
    organizations = clinic.client("organizations")
    organizations.create_organization()
    root = organizations.list_roots()["Roots"][0]["Id"]
    denial = document(ALL | {"Effect": "Deny", "Action": "sqs:*"})
    made = organizations.create_policy(
        Name="limits", Description="", Type="SERVICE_CONTROL_POLICY", Content=denial
    )
    attachment = {"PolicyId": made["Policy"]["PolicySummary"]["Id"], "TargetId": root}
    organizations.attach_policy(**attachment)
    undo(organizations.detach_policy, **attachment)
    only(clinic.doctor(), "rights", "sqs:CreateQueue", "service control policy")

    # Energon's nodes meet this condition, but the simulator does not say that there is one.
    v1 = {"Condition": {"StringNotEquals": {"ec2:MetadataHttpTokens": "required"}}}
    denial = document(ALL | {"Effect": "Deny", "Action": "ec2:RunInstances"} | v1)
    organizations.update_policy(PolicyId=attachment["PolicyId"], Content=denial)
    report = clinic.doctor()
    assert (report.findings, passed(report, "rights")) == ([], [])
    assert "service control policy refuses ec2:RunInstances, unless" in not_run(report, "rights")


def test_actions_that_the_simulator_will_not_take_together(clinic, allow, monkeypatch):
    def mixed(operation, arguments):
        error = {"Code": "InvalidInput", "Message": "require different authorization information"}
        names = arguments.get("ActionNames", [])
        is_mixed = "iam:PassRole" in names and len(names) > 1
        return is_mixed and ClientError({"Error": error}, operation)

    allow(ALL, ALL | {"Effect": "Deny", "Action": ["iam:PassRole", "ssm:PutParameter"]})
    failing(monkeypatch, mixed)
    only(clinic.doctor(), "rights", "use: iam:PassRole, ssm:PutParameter.")


def test_a_service_that_this_machine_cannot_reach_is_not_run(clinic, monkeypatch):
    """Service Quotas has no FIPS endpoint outside GovCloud."""
    error = EndpointConnectionError(endpoint_url="https://servicequotas-fips.example.com/")
    failing(monkeypatch, lambda operation, _: operation == "GetServiceQuota" and error)
    report = clinic.doctor()
    assert report.findings == []
    assert "servicequotas-fips.example.com" in not_run(report, "quotas")


def test_a_secret_in_the_error_of_a_sign_in_is_hidden(clinic, monkeypatch):
    clinic.doctor()
    denied = {"Error": {"Code": "AccessDenied", "Message": f"may not assume {PASSWORD}"}}
    failing(monkeypatch, lambda operation, _: ClientError(denied, operation))
    only(clinic.doctor(), "credentials", "may not assume [secret]")


@pytest.fixture
def quota(clinic, undo):
    def lower(code, value):
        clinic.aws.set_quota(code, value)
        undo(clinic.aws.set_quota, code, 1000)

    return lower


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (STANDARD_VCPUS, "needs 26 On-Demand vCPUs of standard instances"),
        ("L-F678F1CE", "needs 1 VPCs"),
        ("L-0263D0A3", "needs 1 Elastic IPs"),
        ("L-1194D53C", "--service-code eks --quota-code L-1194D53C --desired-value 1"),
        ("RolesQuota", "IAM roles"),
    ],
)
def test_a_quota_that_is_too_low(clinic, quota, code, words):
    quota(code, 0)
    only(clinic.doctor(), "quotas", words, "The quota is 0")


def test_what_is_in_use_counts_against_a_quota(clinic, quota, undo):
    ec2 = clinic.client("ec2")
    quota(STANDARD_VCPUS, 26)
    assert "26 On-Demand vCPUs of standard instances (quota 26)" in passed(
        clinic.doctor(), "quotas"
    )

    vpc = ec2.create_vpc(CidrBlock="10.9.0.0/16")["Vpc"]["VpcId"]
    subnet = ec2.create_subnet(VpcId=vpc, CidrBlock="10.9.0.0/24")["Subnet"]["SubnetId"]
    launch = {
        "ImageId": ec2.describe_images()["Images"][0]["ImageId"],
        "MinCount": 1,
        "MaxCount": 1,
    }
    spot = {"InstanceMarketOptions": {"MarketType": "spot"}}
    for type_, more in (("c5.xlarge", {}), ("g5.xlarge", {}), ("c5.large", spot)):
        started = ec2.run_instances(InstanceType=type_, SubnetId=subnet, **launch, **more)
        undo(ec2.terminate_instances, InstanceIds=[started["Instances"][0]["InstanceId"]])
    only(clinic.doctor(), "quotas", "The quota is 26, and 4 are in use.", "--desired-value 30")


def test_each_group_counts_against_the_quotas_of_its_own_kind(clinic, quota):
    groups = {
        "big": {"min_size": 0, "desired_size": 0, "max_size": 500},
        "spot": {
            "capacity_type": "SPOT",
            "instance_types": ["x2idn.16xlarge"],
            "desired_size": 1,
            "min_size": 1,
        },
    }
    with clinic.edited(eks_managed_node_groups=groups):
        quota("L-BD136A63", 450)
        only(clinic.doctor(), "quotas", '500 of "Nodes per managed node group"')
        quota("L-BD136A63", 500)
        quota("L-E3A00192", 63)
        only(clinic.doctor(), "quotas", "64 Spot vCPUs of X instances")


def without_argo_cd(index):
    return index | {"entries": {k: v for k, v in index["entries"].items() if k != "argo-cd"}}


def with_older_argo_cd(index):
    return index | {"entries": index["entries"] | {"argo-cd": [{"version": "9.0.0"}]}}


@pytest.mark.parametrize(
    ("change", "cause"),
    [(without_argo_cd, "no such chart"), (with_older_argo_cd, "lacks that version. It has 9.0.0")],
)
def test_a_chart_that_the_repository_lacks(clinic, monkeypatch, change, cause):
    index = change(json.loads(clinic.web.files[INDEX]))
    monkeypatch.setitem(clinic.web.files, INDEX, json.dumps(index).encode())
    only(clinic.doctor(), "charts", "the chart argo-cd 10.", cause)


def causes_of_charts(report):
    assert {each.check for each in report.findings} == {"charts"}
    return {each.cause for each in report.findings}


@pytest.mark.parametrize(("page", "status"), [(b"<html>: [Sign in", 200), (b"", 404)])
def test_an_address_that_is_no_repository(clinic, monkeypatch, page, status):
    monkeypatch.setitem(clinic.web.files, INDEX, page)
    cause = f"That address has no index of charts: index.yaml answered {status}."
    assert causes_of_charts(clinic.doctor()) == {cause}


def test_a_login_that_the_repository_refuses(clinic, monkeypatch):
    monkeypatch.setattr(clinic.web, "login", "Basic changed")
    assert causes_of_charts(clinic.doctor()) == {"The repository refuses the login."}


def test_a_registry_that_lacks_the_version(clinic, monkeypatch):
    monkeypatch.delitem(clinic.web.files, MANIFEST)
    only(clinic.doctor(), "charts", TERMINATION_HANDLER.chart, "The registry has no chart")


def test_a_registry_that_wants_a_token(clinic, monkeypatch):
    monkeypatch.setattr(clinic.web, "token", "for-anyone")
    report = clinic.doctor()
    assert report.findings == []
    assert "its registry needs a login" in not_run(report, "charts")

    monkeypatch.setitem(clinic.web.files, "/token", b'{"token": "for-anyone"}')
    assert len(passed(clinic.doctor(), "charts")) == 5


def test_servers_whose_certificates_this_machine_does_not_trust(clinic, monkeypatch):
    clinic.doctor()
    monkeypatch.setenv("SSL_CERT_FILE", os.devnull)
    monkeypatch.setattr("urllib.request._opener", None)
    report = clinic.doctor()
    assert [each.check for each in report.findings] == ["charts"] * 5 + ["okta"]
    assert all("CERTIFICATE_VERIFY_FAILED" in each.cause for each in report.findings)
    assert "did not give this machine's address" in not_run(report, "endpoint")


def test_certificates_are_checked_as_helm_does_and_not_by_pythons_default(clinic, monkeypatch):
    """From Python 3.13, the default refuses the authorities of many companies' proxies."""
    clinic.doctor()
    monkeypatch.setattr(
        ssl, "_create_default_https_context", lambda: ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    )
    monkeypatch.setattr("urllib.request._opener", None)
    assert clinic.doctor().findings == []


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        (b"", "has no discovery document"),
        (b"<html>", "has no discovery document"),
        (b'{"issuer": "https://login.example.com"}', "names 'https://login.example.com'"),
    ],
)
def test_an_issuer_whose_document_does_not_fit(clinic, monkeypatch, page, cause):
    monkeypatch.setitem(clinic.web.files, DISCOVERY, page)
    only(clinic.doctor(), "okta", clinic.keys["okta_issuer"], cause, "Set okta_issuer")


def test_a_secret_issuer_is_checked_and_not_shown_and_no_call_leaves_loopback(clinic):
    issuer = clinic.encrypted(clinic.keys["okta_issuer"] + "/canary")
    with clinic.edited(okta_issuer=issuer, identity_providers={"okta": OKTA}):
        report = clinic.doctor()
    only(report, "okta", "through okta_issuer.", "has no discovery document")
    reason = f"{OKTA['issuer_url']}: the sandbox does not reach out to the network."
    assert not_run(report, "okta") == reason


def test_a_public_endpoint_that_would_shut_this_machine_out(clinic, monkeypatch):
    monkeypatch.setitem(clinic.web.files, "/address", b"198.51.100.9\n")
    only(clinic.doctor(), "endpoint", f"admit only {ADDRESS}/32", "Add 198.51.100.9/32 to")


def test_a_private_endpoint_in_a_vpc_that_does_not_exist_yet(clinic):
    with clinic.edited(endpoint_public_access=None, endpoint_public_access_cidrs=None):
        only(clinic.doctor(), "endpoint", "does not exist yet", "Turn on endpoint_public_access")
