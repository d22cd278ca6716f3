"""A small project on disk."""

import shutil

import yaml

from tests.helpers import BARE, BASE, ROOT


def stack_text(lines="", **keys):
    """A small stack file, with `lines` as further text under `config:`."""
    config = {f"energon:{key}": value for key, value in (BASE | BARE | keys).items() if value != ""}
    text = yaml.safe_dump({"config": {"aws:region": "us-east-1", **config}})
    return text + "".join(f"  {line}\n" for line in lines.splitlines())


def write_project(folder, name="energon", **stacks):
    shutil.copy(ROOT / "__main__.py", folder)
    (folder / "Pulumi.yaml").write_text(f"name: {name}\nruntime: python\n")
    for stack, text in stacks.items():
        (folder / f"Pulumi.{stack}.yaml").write_text(text)
    return folder
