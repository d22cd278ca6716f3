"""The account itself, and IAM."""

import json

from energon.offline.account import partition_of
from energon.offline.answers.question import NO_RESOURCE, Answer, NoAnswer, Question, answers, only


@answers("index", "getPartition")
def _partition(ask: Question) -> Answer:
    partition, suffix = partition_of(ask.region)
    return {"partition": partition, "dnsSuffix": suffix}


@answers("index", "getRegion")
def _region(ask: Question) -> Answer:
    return {"region": ask.region, "name": ask.region}


@answers("index", "getCallerIdentity")
def _caller(ask: Question) -> Answer:
    return {"accountId": ask.account.id, "arn": ask.account.session_arn}


@answers("iam", "getSessionContext")
def _session(ask: Question) -> Answer:
    return {"issuerArn": ask.account.caller_arn}


def _principal(ask: Question, kind: str, name: str) -> Answer:
    own = ask.arn("iam", f"{kind}/")
    found = [a for a in ask.account.principal_arns if a.startswith(own) and a.endswith(f"/{name}")]
    return {"arn": only(found[:1], f"IAM {kind}", NO_RESOURCE)}


@answers("iam", "getRole")
def _role(ask: Question) -> Answer:
    role = _principal(ask, "role", ask["name"])
    trust = ask.account.trust_policies.get(role["arn"])
    return role | ({"assumeRolePolicy": json.dumps(trust)} if trust else {})


answers("iam", "getUser")(lambda ask: _principal(ask, "user", ask["userName"]))


@answers("iam", "getPolicy")
def _policy(ask: Question) -> Answer:
    """Every AWS managed policy is assumed to exist."""
    if ":aws:policy/" not in ask["arn"] and ask["arn"] not in ask.account.policies:
        raise NoAnswer(f"reading IAM Policy ({ask['arn']}): {NO_RESOURCE}")
    return {}


@answers("iam", "getRoles")
def _roles(ask: Question) -> Answer:
    path = f":role{ask['pathPrefix'] or '/'}"
    return {"arns": [arn for arn in ask.account.principal_arns if path in arn]}
