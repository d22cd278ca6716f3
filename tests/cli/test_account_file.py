"""A mistake in the `--account` file is refused by its field, with no traceback."""

import pytest
import yaml

from energon import ConfigError
from energon.offline.samples import load_account

SUBNET = {"id": "subnet-1", "zone": "us-east-1a", "zone_id": "use1-az1"}
VPC = {"id": "vpc-1", "cidr_blocks": ["10.0.0.0/16"]}


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"vpc": []}, "a.yaml.vpc: is not a field of the account file."),
        ({"vpcs": [{"id": "vpc-1"}]}, "a.yaml.vpcs.0.cidr_blocks: is required."),
        ({"vpcs": [VPC | {"cidr_blocks": []}]}, "a.yaml.vpcs.0.cidr_blocks: "),
        ({"vpcs": [VPC | {"cidr_blocks": ["10.0.0/16"]}]}, "a.yaml.vpcs.0.cidr_blocks.0: "),
        ({"vpcs": [VPC | {"subnets": [SUBNET | {"cidr_block": "x"}]}]}, "subnets.0.cidr_block: "),
        ({"images": [{"id": "ami-1", "name": "a", "volumes": {}}]}, "a.yaml.images.0.volumes: "),
        ({"certificates": [{"arn": "x", "domain": "a"}]}, "a.yaml.certificates.0.arn: "),
        ({"caller": "arn:aws:iam::123456789012:role/ci"}, "a.yaml.caller: .* role/NAME"),
        ({"clusters": [{"name": "a", "version": "v1.35"}]}, "a.yaml.clusters.0.version: "),
    ],
)
def test_a_mistake_is_refused_by_its_field(tmp_path, fields, said):
    (file := tmp_path / "a.yaml").write_text(yaml.safe_dump(fields))
    with pytest.raises(ConfigError, match=said):
        load_account(file)
