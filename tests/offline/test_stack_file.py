"""Each expected value is what Pulumi CLI 3.125 made of the same text."""

import json

import pytest

from energon import ConfigError
from energon.offline.stack_file import Project


@pytest.fixture
def read(tmp_path):
    def values(stack, shared="", name="energon"):
        (tmp_path / "Pulumi.yaml").write_text(f"name: {name}\nruntime: python\nconfig:\n{shared}")
        content = stack if isinstance(stack, bytes) else stack.encode()
        (tmp_path / "Pulumi.dev.yaml").write_bytes(content)
        return Project.find(tmp_path).stack("dev").values

    return values


@pytest.mark.parametrize(
    ("written", "alone", "nested"),
    [
        ("True", "true", True),
        ("yes", "yes", "yes"),
        ("on", "on", "on"),
        ("~", "", None),
        ("0700", "448", 448),
        ("0o700", "448", 448),
        ("0X1F", "31", 31),
        ("089", "89", 89),
        ("1_000", "1000", 1000),
        ("1.30", "1.3", 1.3),
        ("1.0", "1", 1),
        ("1e3", "1000", 1000),
        ("1e-7", "1e-7", 1e-7),
        ("0.00001", "0.00001", 1e-5),
        ("1234e56", "1.234e+59", 1.234e59),
        ("1e999", "1e999", "1e999"),
        ("012345678901", "12345678901", 12345678901),
        ("012345670123", "1402433619", 1402433619),
        ("2026-11", "2026-11", "2026-11"),
        ("2026-1-1", "2026-01-01 00:00:00 +0000 UTC", "2026-01-01 00:00:00 +0000 UTC"),
        ("1:30", "1:30", "1:30"),
        ("0x_", "0x_", "0x_"),
        ('"0123"', "0123", "0123"),
        ("!!str 12", "12", "12"),
        ("!foo bar", "bar", "bar"),
        ("x\ty\t", "x\ty", "x\ty"),
    ],
)
def test_a_value_arrives_as_from_pulumi(read, written, alone, nested):
    values = read(f"config:\n  a: {written}\n  b:\n    c: {written}\n")
    assert values["energon:a"] == alone
    assert values["energon:b"] == json.dumps({"c": nested}, separators=(",", ":"))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("config:\r\n  a: |\r\n    x\r\n    y\r\n", "x\ny\n"),
        ("\ufeffconfig:\n  a: é\n", "é"),
        ("config:\n  a: é\n".encode("utf-16"), "é"),
        ("x: &x {c: 1, b: 2}\nconfig:\n  a:\n    b: 3\n    <<: *x\n", '{"b":3,"c":1}'),
        ("x: &x {b: 1, c: 2}\nconfig:\n  a: {<<: [{b: 5}, *x]}\n", '{"b":5,"c":2}'),
        ("x: &x {energon:a: 1}\nconfig:\n  <<: *x\n", "1"),
        ("config:\n  b: &x 1\n  c: &x 2\n  a: *x\n", "2"),
        ("config:\n  a: {true: x, 1: y, 0123: z}\n", '{"1":"y","83":"z","true":"x"}'),
        ("config:\n  energon:config:a: 1\n", "1"),
        ("config:\n  a: {secure: 1}\n", '{"secure":1}'),
        ("config:\n  a: 1\n---\n", "1"),
    ],
)
def test_a_file_means_what_it_means_to_pulumi(read, text, value):
    assert read(text)["energon:a"] == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("config:\n  a: 1\n  a: 2\n", "line 3, column 3: the key a is also on line 2"),
        ("config:\n  a: {1: x, '1': y}\n", "the key 1 is also"),
        ("config:\n  a: 1\n  energon:a: 2\n", "is set twice"),
        ("config:\n\ta: 1\n", "not tabs"),
        ("config:\n  a:\u00a01\n  b: 2\n", "a plain space"),
        ("config:\n  a: é\n".encode("latin-1"), "Save it as UTF-8"),
        ("config:\n  a: .inf\n", "in quotes"),
        ("config:\n  a: 12345678901234567890\n", "in quotes"),
        ("config:\n  a: [b?c]\n", "needs quotes"),
        ("config:\n  a: {[1]: x}\n", "a key must be text"),
        ("config:\n  a: *.example.com\n", "line 2"),
        ("config:\n  a: &a [*a]\n", "inside its own anchor"),
        ("config:\n  energon:tags:team: x\n", "too many colons"),
        ("config: []\n", "mapping of keys under `config:`"),
        ("config:\n  a: 1\n---\nconfig:\n  b: 2\n", "would be ignored"),
        ("config:\nenergon:env: dev\n", "outside `config:`"),
        ("Config:\n  a: 1\n", "Write `config:`"),
    ],
)
def test_what_pulumi_refuses_or_ignores_is_refused_with_its_cause(read, text, cause):
    with pytest.raises(ConfigError) as refusal:
        read(text)
    assert cause in str(refusal.value)


def test_shared_values_fill_in_and_are_replaced_whole(read):
    shared = "  a: 1\n  b: {default: x}\n  aws:c: {value: {x: 1}}\n  d: {value: {x: 1}}\n  e: x\n"
    assert read("config:\n  d: {y: 2}\n  e:\n", shared, name="mine") == {
        "mine:a": "1",
        "mine:b": "x",
        "aws:c": '{"x":1}',
        "mine:d": '{"y":2}',
        "mine:e": "",
    }


@pytest.mark.parametrize(
    ("shared", "cause"),
    [
        ("energon:tags: {team: x}", "under `value:`"),
        ("energon:eks_version: 1.36", "Quote it"),
        ("a: 2026-11-01", "Quote it"),
        ("a:", "is empty"),
        ("aws:a: {default: 1}", "only `value:`"),
        ("a: {value: 1, default: 2}", "Keep one"),
        ("a: {type: string}", "Pulumi.dev.yaml must set it"),
        ("a: {value: {secure: x}}", "is a secret"),
    ],
)
def test_what_pulumi_cannot_share_is_refused(read, shared, cause):
    with pytest.raises(ConfigError) as refusal:
        read("", f"  {shared}\n")
    assert cause in str(refusal.value)
