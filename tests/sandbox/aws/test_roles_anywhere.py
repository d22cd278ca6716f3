from datetime import datetime

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric.ec import SECP256R1, generate_private_key
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding


def certificate(is_authority):
    key, name = generate_private_key(SECP256R1()), x509.Name.from_rfc4514_string("CN=test")
    builder = x509.CertificateBuilder(
        name, name, key.public_key(), 1, datetime(2020, 1, 1), datetime(2099, 1, 1)
    ).add_extension(x509.BasicConstraints(is_authority, None), critical=True)
    return builder.sign(key, SHA256()).public_bytes(Encoding.PEM).decode()


def source(kind="CERTIFICATE_BUNDLE", **data):
    return {"sourceType": kind, "sourceData": data}


def test_a_trust_anchor_is_in_the_inventory_until_it_is_deleted(aws):
    api, bundle = aws.rolesanywhere, source(x509CertificateData=certificate(is_authority=True))
    made = api.create_trust_anchor(name="site", source=bundle)["trustAnchor"]
    target = {"trustAnchorId": made["trustAnchorId"]}
    assert (made["source"], made["enabled"]) == (bundle, False)
    api.enable_trust_anchor(**target)
    assert api.get_trust_anchor(**target)["trustAnchor"]["enabled"]
    line = f"rolesanywhere:trust-anchor:us-east-1:{made['trustAnchorId']}"
    assert line in aws.control.inventory()
    api.delete_trust_anchor(**target)
    assert line not in aws.control.inventory()
    with aws.refuses("does not exist", "ResourceNotFoundException"):
        api.get_trust_anchor(**target)


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (source(x509CertificateData="ca.pem"), "no PEM certificate"),
        (source(x509CertificateData=certificate(is_authority=False)), "CA:true"),
        (source(acmPcaArn="arn"), "takes x509CertificateData"),
        (source("AWS_ACM_PCA", acmPcaArn="arn:aws:acm-pca:eu-west-1:1:x"), "in us-east-1"),
        (source("FILE"), "must be one of"),
    ],
    ids=["text", "leaf", "member", "region", "type"],
)
def test_a_trust_anchor_needs_a_usable_source(aws, wrong, message):
    with aws.refuses(message, "ValidationException"):
        aws.rolesanywhere.create_trust_anchor(name="site", source=wrong)


def test_a_profile_keeps_its_settings_and_tags_through_changes(aws):
    api, tags = aws.rolesanywhere, [{"key": "a", "value": "1"}, {"key": "b", "value": "2"}]
    request = {"name": "nodes", "roleArns": [aws.node_role()], "acceptRoleSessionName": True}
    with aws.refuses("at least 900", "ValidationException"):
        api.create_profile(**request, durationSeconds=60)
    made = api.create_profile(**request, tags=tags)["profile"]
    changed = api.update_profile(profileId=made["profileId"], durationSeconds=900)["profile"]
    assert changed.items() >= (request | {"durationSeconds": 900}).items()
    api.untag_resource(resourceArn=made["profileArn"], tagKeys=["a"])
    assert api.list_tags_for_resource(resourceArn=made["profileArn"])["tags"] == tags[1:]
