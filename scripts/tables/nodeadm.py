"""Writes the table of nodeadm's NodeConfig.

python -m scripts.tables.nodeadm AMAZON_EKS_AMI_CHECKOUT
"""

import re
import sys
from pathlib import Path
from typing import Any

import yaml

from scripts.tables.shapes import TABLES, as_text, shape_of

ABOUT = """
nodeadm's NodeConfig, as a shape. Written by scripts/tables/nodeadm.py from the CRD and the API
types in awslabs/amazon-eks-ami (MIT-style licence).
"""


def _closed(schema: dict[str, Any]) -> dict[str, Any]:
    """A CRD leaves it unsaid that an object has only the keys that it lists."""
    if schema.get("additionalProperties", {}).get("x-kubernetes-preserve-unknown-fields"):
        # nodeadm passes these values on unread. The CRD calls them objects, but any value will do.
        return {"type": "object"}
    if "properties" not in schema:
        return schema
    keys = {key: _closed(each) for key, each in schema["properties"].items()}
    return {"additionalProperties": False} | schema | {"properties": keys}


def main(checkout: Path) -> None:
    crd = yaml.safe_load((checkout / "nodeadm/crds/node.eks.aws_nodeconfigs.yaml").read_text())
    shape = shape_of(_closed(crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]))
    types = (checkout / "nodeadm/api/v1alpha1/nodeconfig_types.go").read_text()
    spec = shape["spec"]
    spec["featureGates"] = dict.fromkeys(re.findall(r' Feature = "(\w+)"', types), "boolean")
    # nodeadm puts the strategy in lower case before it uses it.
    strategies = spec["instance"]["localStorage"]["strategy"]
    strategies += [each.lower() for each in strategies]
    (TABLES / "nodeadm.yaml").write_text(as_text(shape, ABOUT))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
