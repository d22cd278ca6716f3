import json
import os
import subprocess
import sys

import pytest

from tests.offline.projects import stack_text, write_project


@pytest.mark.parametrize("command", [["-m", "energon", "plan"], ["__main__.py"]])
def test_a_refusal_imports_no_provider_sdk(tmp_path, command):
    result = subprocess.run(
        [sys.executable, "-X", "importtime", *command],
        cwd=write_project(tmp_path, dev=stack_text(vpc_id="x")),
        env=os.environ | {"PULUMI_CONFIG": json.dumps({"energon:vpc_id": "x"})},
        capture_output=True,
        text=True,
    )
    timings = (line for line in result.stderr.splitlines() if line.startswith("import time:"))
    imported = {line.rpartition("|")[2].strip() for line in timings}
    assert result.returncode
    assert "vpc_id" in result.stderr
    assert "energon.config.cluster" in imported
    assert [name for name in imported if name.startswith("pulumi_")] == []
