"""`energon convert`, from Terraform's files to a stack that plans."""

from contextlib import chdir
from pathlib import Path

import pytest
from click.testing import CliRunner

from energon.cli import main
from energon.config.framework.yaml_text import load_yaml
from energon.migrate.conversion import stack_text
from energon.testing import plan_project
from tests.helpers import ROOT, by_key, user_data

SAMPLES = Path(__file__).parent / "samples"
KUBE = (SAMPLES / "energon-kube.tf").read_text()
SHARED = "config: {energon:ado: a, energon:env: dev, energon:program_office: p}"


@pytest.fixture
def project(tmp_path):
    (tmp_path / "Pulumi.yaml").write_text(f"name: energon\nruntime: python\n{SHARED}\n")
    (tmp_path / "__main__.py").write_text((ROOT / "__main__.py").read_text())
    with chdir(tmp_path):
        yield tmp_path


def convert(*arguments, text=None):
    if text is not None:
        Path("main.tf").write_text(text)
        arguments = ("main.tf", *arguments)
    result = CliRunner().invoke(main, ["convert", *map(str, arguments)], catch_exceptions=False)
    return result.exit_code, result.output


def written():
    config = load_yaml(Path("Pulumi.dev.yaml").read_text())["config"]
    return {key.removeprefix("energon:"): value for key, value in config.items()}


def planned(sample, project):
    _, report = convert(SAMPLES / f"{sample}.tf")
    assert not [title for title in ("Gaps", "Refused", "Unsupported") if f"\n{title}" in report]
    plan = plan_project(project)
    assert plan.errors == []
    return plan


def test_energon_kube_converts_whole(project):
    plan = planned("energon-kube", project)
    assert convert(SAMPLES / "energon-kube.tf", "--force")[0] == 0
    assert (written()["eks_version"], written()["efs_directory_permissions"]) == ("1.32", "0750")
    assert 'echo "starting ${HOSTNAME}"' in user_data(plan)
    assert plan.one("AccessPolicyAssociation").inputs["accessScope"] == {"type": "cluster"}


@pytest.mark.parametrize("sample", ["v17", "v18", "v19", "v20", "v21"])
def test_a_terraform_aws_eks_cluster_plans_and_gains_nothing(sample, project):
    plan = planned(sample, project)
    assert plan.one("Cluster").inputs["name"] == "payments-eks"
    assert plan.all("FileSystem") == plan.all("Bucket") == plan.all("NodeGroup", "nodes-main") == []
    assert plan.all("Release", "argo") == []
    assert bool(plan.all("Release", "karpenter")) == (sample == "v20")


def test_v17s_names_reach_the_same_settings(project):
    plan = planned("v17", project)
    web = plan.one("NodeGroup", "web").inputs
    assert web["scalingConfig"] == {"minSize": 2, "desiredSize": 3, "maxSize": 8}
    assert web["labels"] == {"role": "web"}
    assert plan.one("Group", "batch").inputs["maxSize"] == 5
    assert all(
        text in user_data(plan, "batch") for text in ("role=batch", "echo before", "echo after")
    )
    assert plan.one("AccessPolicyAssociation", "operators").name.endswith("ClusterAdminPolicy")


def test_the_missing_keys_are_listed_and_the_status_is_2(project):
    status, report = convert(text=cluster('version = "21.0.0"'))
    assert status == 2
    assert "Pulumi.yaml (1):\n  cluster_custom_name\n" in report
    assert "\n  ado: is required" in report


def test_a_gap_is_listed_with_its_line_and_refused_until_it_is_filled(project):
    text = KUBE.replace('"2026-11"', "data.aws_ssm_parameter.month.value")
    status, report = convert(
        text=text.replace(
            "  node_labels ", "  node_post_bootstrap_script = local_file.a.content\n  node_labels "
        )
    )
    assert status == 2
    assert "gold_image_date: data.aws_ssm_parameter.month.value (main.tf:10)" in report
    assert "Refused" not in report
    assert set(by_key(plan_project(project).errors)) == {
        "gold_image_date",
        "node_post_bootstrap_script",
    }


def test_a_secret_is_neither_written_nor_printed(project):
    sso = 'okta_client_secret = "hunter2"\n  okta_client_id = var.id\n  eks_version'
    variable = 'variable "id" {\n  default = "hunter3"\n  sensitive = true\n}\n'
    status, report = convert(text=variable + KUBE.replace("eks_version", sso))
    assert status == 2
    assert "hunter" not in report + Path("Pulumi.dev.yaml").read_text()
    for key in ("okta_client_secret", "okta_client_id"):
        assert f"pulumi config set --secret energon:{key} " in report


def test_an_existing_file_is_kept_without_force(project):
    Path("Pulumi.dev.yaml").write_text("mine")
    status, said = convert(text=KUBE)
    assert (status, Path("Pulumi.dev.yaml").read_text()) == (2, "mine")
    assert "--force" in said


def test_broken_hcl_gets_its_line_and_column_and_writes_nothing(project):
    status, said = convert(text=KUBE.replace('= "impl"', '= = "impl"'))
    assert (status, Path("Pulumi.dev.yaml").exists()) == (2, False)
    assert "line 5, column" in said


def cluster(arguments):
    return f'module "eks" {{\n source = "terraform-aws-modules/eks/aws"\n{arguments}\n}}'


GROUPS = """version = "20.37.2"
cluster_name = "shop"
eks_managed_node_groups = merge({ a = {} }, terraform.workspace == "live" ? { b = {} } : {})"""


def test_the_workspace_is_asked_for_and_chooses_the_groups(project):
    assert "\n  --workspace: is not given" in convert(text=cluster(GROUPS))[1]
    for workspace, groups in {"live": ["a", "b"], "default": ["a"]}.items():
        _, report = convert("--force", "--workspace", workspace, text=cluster(GROUPS))
        assert list(written()["eks_managed_node_groups"]) == groups
        assert "workspace" not in report


def test_the_workspace_decides_whether_a_resource_exists(project):
    text = KUBE + 'resource "aws_eks_addon" "a" {\n cluster_name = "batcave-impl"\n'
    text += ' addon_name = "metrics-server"\n count = terraform.workspace == "live" ? 1 : 0\n}\n'
    assert "--workspace: is not given, but main.tf:35" in convert(text=text)[1]
    convert("--force", "--workspace", "live", text=text)
    assert "metrics-server" in written()["addons"]


def test_a_version_that_is_gone_is_refused_while_gaps_remain(project):
    _, report = convert(text=cluster(f'{GROUPS}\ncluster_version = "1.27"\nvpc_id = var.vpc'))
    assert "eks_version: 1.27 is no longer offered" in report.partition("\nRefused")[2]


def test_a_long_gap_is_whole_in_the_stack_file(project):
    expression = f'lookup(var.vpcs, "{"a  " * 300}")'
    _, report = convert(text=cluster(f"vpc_id = {expression}"))
    assert expression in Path("Pulumi.dev.yaml").read_text()
    assert "vpc_id: a long expression, which is in the stack file" in report


def test_the_whole_arn_of_an_identity_center_role_is_asked_for(project):
    name = "AWSReservedSSO_Ops_0a1b2c3d4e5f6a7b"
    roles = f'map_roles = [{{ rolearn = "arn:aws:iam::123456789012:role/{name}" }}]'
    _, report = convert(text=cluster(roles))
    assert f"principal_arn: aws iam get-role --role-name {name} --query Role.Arn" in report
    assert written()["eks_access_entries"]["roles-0"]["principal_arn"].startswith("<FILL IN")


@pytest.mark.parametrize("choice", ['region = "eu-west-1"', "providers = { aws = aws.europe }"])
def test_the_region_is_the_one_that_the_call_chooses(project, choice):
    providers = 'provider "aws" {\n region = "us-east-1"\n}\n'
    providers += 'provider "aws" {\n alias = "europe"\n region = "eu-west-1"\n}\n'
    convert(text=providers + cluster(choice))
    assert written()["aws:region"] == "eu-west-1"


@pytest.mark.parametrize("path", ["eksctl/cluster.yaml", "eksctl"])
def test_an_eksctl_file_is_pointed_to_adoption(project, path):
    Path("eksctl").mkdir()
    Path("eksctl/cluster.yaml").write_text(
        "---\napiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig"
    )
    status, said = convert(path)
    assert (status, Path("Pulumi.dev.yaml").exists()) == (2, False)
    assert "cluster.yaml: is an eksctl file" in said
    assert "energon adopt" in said


def test_a_resource_that_is_left_behind_is_work_left(project):
    status, report = convert(text=KUBE + 'resource "kubernetes_namespace" "shop" {}\n')
    assert status == 2
    assert "Left behind (1):\n  kubernetes_namespace.shop (main.tf:32)" in report
    assert "energon adopt" in report


def test_an_add_on_version_that_the_sample_account_lacks_is_only_a_warning(project):
    addons = 'cluster_addons = { vpc-cni = { addon_version = "v1.99.0-eksbuild.1" } }'
    convert("--workspace", "live", text=cluster(f"{GROUPS}\n{addons}"))
    plan = plan_project(project)
    assert plan.errors == []
    assert "sample" in str(by_key(plan.warnings)["addons.vpc-cni.addon_version"])


def test_defaults_that_multiply_over_the_groups_are_refused(project):
    groups = 'eks_managed_node_groups = { for n in range(200) : "g${n}" => {} }'
    defaults = "eks_managed_node_group_defaults = { tags = { for n in range(200) : n => n } }"
    status, said = convert(text=cluster(f"{groups}\n{defaults}"))
    assert (status, Path("Pulumi.dev.yaml").exists()) == (2, False)
    assert said.startswith("main.tf: line 4: the stack file would have over 10,000 values")


@pytest.mark.parametrize("name", ["prod.tfvars.json", "PROD.TFVARS.JSON"])
def test_numbers_and_accents_are_read_as_terraform_reads_them(project, name):
    text = '{"cloudwatch_log_group_retention_in_days": 30.0, "tags": {"a": "Zoe\u0308"}}'
    Path(name).write_text(text, encoding="utf-8")
    convert(name)
    assert type(days := written()["cloudwatch_log_group_retention_in_days"]) is int
    assert (days, written()["tags"]) == (30, {"a": "Zo\u00eb"})


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.tfvars", "# nothing\n", "a.tfvars: sets no variable"),
        ("a.tf", cluster("name = <<-E \n shop\n E"), "line 3, column 8: nothing may follow"),
    ],
)
def test_a_file_that_cannot_be_converted_gets_its_cause(project, name, text, cause):
    Path(name).write_text(text)
    status, said = convert(name)
    assert (status, cause in said, Path("Pulumi.dev.yaml").exists()) == (2, True, False)


def test_a_long_list_of_problems_is_cut(project):
    _, report = convert(text=cluster("\n".join(f"wrong{n} = 1" for n in range(300))))
    assert "Unsupported (300):" in report
    assert report.count("no such key") == 100
    assert "... and 200 more" in report


def test_one_of_several_clusters_is_chosen_by_name(project):
    two = KUBE + KUBE.replace('"cluster" {', '"other" {').replace('= "batcave-impl"', '= "second"')
    assert "cluster, other" in convert(text=two)[1]
    convert("--module", "other", text=two)
    assert written()["cluster_custom_name"] == "second"


def test_a_templates_path_is_given_from_the_project(project):
    (folder := project / "terraform").mkdir()
    (folder / "node.tpl").write_text("${bootstrap_extra_args}")
    text = (SAMPLES / "v18.tf").read_text()
    template = 'user_data_template_path = "${path.module}/node.tpl"\n      platform '
    (folder / "main.tf").write_text(text.replace("platform ", template))
    convert(folder)
    assert (
        written()["eks_managed_node_groups"]["secure"]["user_data_template_path"]
        == "terraform/node.tpl"
    )


def test_any_text_is_read_back_as_it_was():
    texts = [
        "1.30",
        "0700",
        "0o7",
        "1e3",
        "no",
        "null",
        "2026-11-01",
        "",
        " a",
        "a\n\n",
        "é\nb",
        "a: b",
        "a\n \nb",
    ]
    config = {"energon:a": dict(zip(texts, texts, strict=True))} | {
        f"energon:{n}": t for n, t in enumerate(texts)
    }
    assert load_yaml(stack_text("x", config, {"energon:a": "one\ntwo"}))["config"] == config
