"""The monthly difference in the change report, from events that carry two plans' inputs."""

from energon.automation import as_markdown, as_text
from energon.automation.report import report_of
from tests.automation.events import compared, shown, step
from tests.helpers import BARE, planned


def test_every_format_gives_the_difference():
    three, four = (planned(**BARE, eks_main_nodes_desired_size=size) for size in (3, 4))
    result = shown(compared(three, four))
    sentence = "Cost: +$272.20 a month (Nodes +$248.20, Disks +$24.00), at us-east-1"
    assert sentence in as_text(result)
    assert sentence.replace("$", r"\$") in as_markdown(result)
    assert result.as_json()["stacks"][0]["report"]["cost"]["monthly_usd"] == 272.20


def test_only_what_is_really_created_or_deleted_changes_the_cost():
    plan = planned(**BARE)

    def difference(has_old, has_new, **how):
        events = [step(has_old and each, has_new and each, **how) for each in plan.resources]
        return report_of("dev", events).cost.monthly_usd

    assert difference(None, True) == plan.cost.monthly_usd > 0
    assert difference(True, None) == -plan.cost.monthly_usd
    assert difference(None, True, op="import") == difference(True, True, op="replace") == 0
    assert difference(True, None, retained=True) == 0
