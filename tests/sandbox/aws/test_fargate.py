import pytest


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"subnets": ["subnet-0d"]}, "not a private subnet"),
        ({"selectors": [{"namespace": name} for name in "abcdef"]}, "one to five"),
        ({"name": "a.b"}, "not a valid name"),
    ],
)
def test_a_bad_profile_is_refused(aws, cluster, request_, message):
    with aws.refuses(message):
        aws.fargate(cluster, **request_)


def test_no_profile_comes_or_goes_while_another_is_deleted(aws, cluster):
    aws.fargate(cluster, "one")
    aws.fargate(cluster, "two")
    aws.eks.delete_fargate_profile(clusterName=cluster, fargateProfileName="one")
    with aws.refuses("one is DELETING", "ResourceInUseException"):
        aws.fargate(cluster, "three")
    with aws.refuses("one is DELETING", "ResourceInUseException"):
        aws.eks.delete_fargate_profile(clusterName=cluster, fargateProfileName="two")
