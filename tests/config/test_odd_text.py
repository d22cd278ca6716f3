from tests.helpers import chart_values, planned, refused


def test_a_whole_document_may_be_one_secret():
    plan = planned(argocd_values={"secure": "x"})
    assert chart_values(plan, "argo-cd")["standIn"] == "[secret]"


def test_half_a_surrogate_pair_is_refused():
    assert "surrogate" in refused(node_post_bootstrap_script="\ud800")["node_post_bootstrap_script"]
    assert "surrogate" in refused(argocd_values={"k": "\ud800"})["argocd_values"]


def test_input_past_a_limit_is_in_a_plans_errors():
    (message,) = refused(tags={"k" * 2000: "v"}).values()
    assert "1,024 characters" in message
