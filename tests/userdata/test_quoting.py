"""Any text comes out of each OS's parser as it went in."""

import re
from dataclasses import replace

from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.helpers import mime_parts, node_config
from tests.userdata.nodes import (
    CLUSTER,
    bootstrap_arguments,
    joined,
    kubernetes_settings,
    powershell,
    run,
)

# No piece is a command, so text that escaped its quotes could only fail.
PIECES = [*"'\"\\$`;&|#{}()[]=:, \t\n\ré\u2018\u2019\u2028ツ🙂", "$(zz)", "zz", "--", "From "]
TEXT = st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join)


def for_any_text(test):
    seeded = settings(max_examples=30, derandomize=True, deadline=None, database=None)
    return seeded(example(text="".join(PIECES))(given(text=TEXT)(test)))


@for_any_text
def test_the_shell_gives_bootstrap_the_text(tmp_path_factory, text):
    user_data = joined("AL2", replace(CLUSTER, name=text), labels={"a": text})
    name, options = bootstrap_arguments(user_data, tmp_path_factory.mktemp("node"))
    assert (name, options["--kubelet-extra-args"]) == (text, f"--node-labels=a={text}")


@for_any_text
def test_al2023_keeps_scripts_and_names(tmp_path_factory, text):
    script, folder = f"#!/bin/sh\n{text}", tmp_path_factory.mktemp("node")
    scripts = {"pre_bootstrap_user_data": script, "post_bootstrap_user_data": script}
    user_data = joined("AL2023", replace(CLUSTER, name=text), **scripts)
    (_, pre), _, (_, installer) = mime_parts(user_data)
    run(installer, folder)
    assert user_data.isascii()
    assert pre == (folder / "var/lib/energon/post-bootstrap").read_bytes().decode() == script
    assert node_config(user_data)["cluster"]["name"] == text


@for_any_text
def test_toml_keeps_names_and_labels(text):
    user_data = joined("Bottlerocket", replace(CLUSTER, name=text), labels={text: text})
    found = kubernetes_settings(user_data)
    assert (found["cluster-name"], found["node-labels"]) == (text, {text: text})


@for_any_text
def test_powershell_gets_one_literal_string(text):
    script = powershell(joined("Windows", replace(CLUSTER, name=text)))
    quote = "['\u2018-\u201b]"
    literal = re.search(f"Name '((?:{quote}{{2}}|[^{quote[1:]})*)' -APIServerEndpoint", script)
    assert re.sub(f"{quote}({quote})", r"\1", literal[1]) == text
