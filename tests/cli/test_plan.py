import base64
import json
import shutil

import pytest
from click.testing import CliRunner

from energon.cli import main
from energon.offline.graph import Plan, Resource
from tests.helpers import ROOT


@pytest.fixture
def project(tmp_path, monkeypatch):
    for name in ("Pulumi.yaml", "Pulumi.dev.yaml", "__main__.py"):
        shutil.copy(ROOT / name, tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def energon(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def append(file, text):
    file.write_text(file.read_text() + text)


def test_the_tree_is_in_creation_order_with_warnings(project):
    append(project / "Pulumi.dev.yaml", "  energon:endpoint_public_access: true\n")
    result = energon("plan")
    places = [result.stdout.index(f"─ {kind} ") for kind in ("Cluster", "NodeGroup", "NodePool")]
    assert result.exit_code == 0
    assert places == sorted(places)
    assert "warning: endpoint_public_access" in result.stderr


def test_the_plan_ends_with_a_summary_that_fits_a_screen(project):
    groups = {f"g{n}": {"instance_types": ["z9.large"], "desired_size": 1} for n in range(8)}
    keys = {"endpoint_public_access": True, "eks_managed_node_groups": groups}
    append(
        project / "Pulumi.dev.yaml",
        "".join(f"  energon:{k}: {json.dumps(v)}\n" for k, v in keys.items()),
    )
    output = energon("plan").output
    summary = output.rpartition("\n\n")[2]
    assert len(summary.splitlines()) <= 24
    assert max(map(len, summary.splitlines())) <= 100
    for words in ("ManagedNodeGroup (9)", "3 x c5.2xlarge", "and 6 more groups", "Karpenter pools"):
        assert words in summary
    for words in ("shown above: ", "a month, at us-east-1", "on use: ", "no price: main-nodes-g0"):
        assert words in summary
    assert "warning:" not in summary
    assert "cluster_arn:" not in output


def test_outputs_are_listed_on_request_and_the_page_shows_todays_cost(project):
    shown = energon("plan", "--outputs").stdout
    assert "  cluster_name: batcave-dev\n" in shown
    assert shown[shown.rindex("\nCost ") :] in (ROOT / "docs/cost.md").read_text()


def test_json_is_one_object_even_if_the_program_prints(project):
    append(project / "__main__.py", "print('hello')\n")
    plan = json.loads(energon("plan", "--json").stdout)
    fields = {"urn", "type", "name", "parent", "inputs", "depends_on", "protect"}
    assert list(plan) == ["resources", "outputs", "warnings", "errors", "cost"]
    assert set(plan["resources"][0]) == fields
    assert plan["outputs"]["cluster_name"] == "batcave-dev"
    amounts = [item["monthly_usd"] for item in plan["cost"]["items"]]
    assert plan["cost"]["monthly_usd"] == pytest.approx(sum(amounts)) == 911.03


def test_a_refusal_exits_with_2_and_is_json_too(project):
    append(project / "Pulumi.dev.yaml", "  energon:nonsense: 1\n  energon:vpc_id: x\n")
    result = energon("plan", "--json")
    plan = json.loads(result.stdout)
    assert result.exit_code == 2
    assert (plan["resources"], plan["cost"]) == ([], None)
    assert {error["key"] for error in plan["errors"]} == {"nonsense", "vpc_id"}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["-s", "qa"], "Pulumi.qa.yaml: cannot be read"),
        (["--config-file", "broken.yaml"], "line 2"),
        (["--account", "account.yaml"], "account.yaml.vpcs"),
    ],
)
def test_a_missing_or_broken_file_is_named(project, arguments, words):
    (project / "broken.yaml").write_text("config:\n  a: b: c\n")
    (project / "account.yaml").write_text("vpcs: 3\n")
    result = energon("plan", *arguments)
    assert result.exit_code == 2
    assert words in result.stderr


def test_a_config_file_gives_the_values_and_the_stack_option_the_name(project):
    (project / "Pulumi.dev.yaml").rename(project / "other.yaml")
    plan = json.loads(energon("plan", "-s", "qa", "--config-file", "other.yaml", "--json").stdout)
    assert plan["outputs"]["cluster_name"] == "batcave-dev"
    assert plan["resources"][0]["urn"].startswith("urn:pulumi:qa::")


def planned(monkeypatch, *nodes):
    """Has the command plan these groups and pools: (component, resource name, inputs)."""
    resources = []
    for component, name, inputs in nodes:
        part, is_pool, _ = name.partition("/")
        kind = "EC2NodeClass" if is_pool else "LaunchTemplate"
        resources += [
            Resource(component, "energon:index:EnergonCluster", component, "", {}, []),
            Resource(f"part {part}", "energon:parts:Part", part, component, {}, []),
            Resource(name, f"a:b:{kind}", name, f"part {part}", inputs, []),
        ]
    monkeypatch.setattr("energon.offline.project.plan_project", lambda *_: Plan(resources))


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def test_user_data_is_the_launch_templates_and_nothing_else(project):
    append(project / "Pulumi.dev.yaml", "  energon:node_pre_bootstrap_script: echo ready\n")
    append(project / "Pulumi.dev.yaml", "  energon:endpoint_public_access: true\n")
    append(project / "__main__.py", "print('hello')\n")
    resources = json.loads(energon("plan", "--json").stdout)["resources"]
    [template] = [each for each in resources if each["type"].endswith(":LaunchTemplate")]
    result = energon("plan", "--user-data", "main")
    assert result.exit_code == 0
    assert result.stdout_bytes == base64.b64decode(template["inputs"]["userData"])
    assert "echo ready" in result.stdout
    assert "warning: endpoint_public_access" in result.stderr


def test_an_unknown_group_lists_the_groups_and_pools(project):
    append(project / "Pulumi.dev.yaml", "  energon:self_managed_node_groups: {own: {}}\n")
    result = energon("plan", "--user-data", "mian")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "has: arm-spot, default, gpu, main, own." in result.stderr


def test_a_refused_config_has_no_user_data(project):
    append(project / "Pulumi.dev.yaml", "  energon:nonsense: 1\n")
    result = energon("plan", "--user-data", "main")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "nonsense" in result.stderr


def test_user_data_is_not_json(project):
    result = energon("plan", "--user-data", "main", "--json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "--json and --user-data" in result.stderr


SCRIPT = "echo \x1b[1mgrüß\r\nno last newline"


@pytest.mark.parametrize(
    ("resource", "inputs", "status", "printed", "said"),
    [
        ("a-nodes-x", {}, 0, "", "x has no user data: EKS's own bootstrap is used."),
        ("a-nodes-x", {"imageId": "ami-1"}, 0, "", "x has no user data."),
        ("a-self-nodes-x", {"imageId": "ami-1"}, 0, "", "x has no user data."),
        ("a-nodes-x", {"userData": encoded(SCRIPT)}, 0, SCRIPT, "merged with EKS's"),
        ("a-nodes-x", {"userData": "[secret]"}, 1, "", "holds a secret"),
        ("a-nodes-x", {"userData": "[unknown]"}, 1, "", "is not known"),
        ("a-pools/x", {"spec": {}}, 0, "", "Karpenter's own bootstrap is used."),
        ("a-pools/x", {"spec": {"userData": SCRIPT}}, 0, SCRIPT, "merged with Karpenter's"),
        ("a-pools/x", {"spec": "[secret]"}, 1, "", "holds a secret"),
    ],
)
def test_user_data_keeps_its_bytes_and_one_line_says_what_is_left_out(
    project, monkeypatch, resource, inputs, status, printed, said
):
    planned(monkeypatch, ("a", resource, inputs))
    result = energon("plan", "--user-data", "x")
    [line] = result.stderr.splitlines()
    assert (result.exit_code, result.stdout_bytes) == (status, printed.encode())
    assert said in line


def test_a_shared_name_is_settled_by_the_resources_name(project, monkeypatch):
    planned(
        monkeypatch,
        ("a", "a-nodes-x", {"userData": encoded("first")}),
        ("a", "a-nodes-gpu-nodes-x", {"userData": encoded("longer")}),
        ("a", "a-pools/x", {"spec": {"userData": "pool"}}),
        ("b", "b-nodes-x", {"userData": encoded("second")}),
    )
    result = energon("plan", "--user-data", "x")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "Use one of: a-nodes-x, a-pools/x, b-nodes-x." in result.stderr
    for name, text in {"b-nodes-x": "second", "a-pools/x": "pool", "gpu-nodes-x": "longer"}.items():
        assert energon("plan", "--user-data", name).stdout == text
