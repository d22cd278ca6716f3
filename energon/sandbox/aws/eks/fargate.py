"""Fargate profiles."""

import re

from energon.sandbox.aws.eks import access, networks, roles
from energon.sandbox.aws.eks.refusals import require, require_free
from energon.sandbox.aws.eks.state import Cluster, Eks, Json, find, pick


def create_fargate_profile(eks: Eks, request: Json) -> Json:
    cluster, name = eks.running_cluster(request["clusterName"]), request["fargateProfileName"]
    require(re.fullmatch(r"[0-9A-Za-z][\w-]*", name, re.ASCII), f"{name} is not a valid name.")
    is_new = name not in cluster.fargate_profiles
    require_free(is_new, f"A Fargate profile named {name} already exists.")
    _require_no_other_deletion(cluster, name)
    roles.trusting_role(eks, request["podExecutionRoleArn"], "eks-fargate-pods")
    subnet_ids = request.get("subnets") or cluster.vpc_config["subnetIds"]
    for subnet in networks.existing_subnets(eks, subnet_ids, cluster.vpc_config.get("vpcId")):
        require(not networks.is_public(eks, subnet), f"{subnet.id} is not a private subnet.")
    selectors = request.get("selectors", [])
    require(1 <= len(selectors) <= 5, "A Fargate profile has one to five selectors.")
    require(all(one.get("namespace") for one in selectors), "Each selector needs a namespace.")

    view = eks.identity(cluster, "fargateProfile", name) | {"subnets": subnet_ids}
    view |= pick(request, "podExecutionRoleArn", "selectors", "tags")
    cluster.fargate_profiles[name] = view
    access.admit_compute(eks, cluster, view["podExecutionRoleArn"], "FARGATE_LINUX")
    eks.work.begin(view["fargateProfileArn"], lambda: view.update(status="ACTIVE"))
    return {"fargateProfile": view}


def describe_fargate_profile(eks: Eks, request: Json) -> Json:
    eks.work.poll(_profile(eks, request)["fargateProfileArn"])
    return {"fargateProfile": _profile(eks, request)}


def list_fargate_profiles(eks: Eks, request: Json) -> Json:
    return {"fargateProfileNames": sorted(eks.cluster(request["clusterName"]).fargate_profiles)}


def delete_fargate_profile(eks: Eks, request: Json) -> Json:
    cluster, view = eks.cluster(request["clusterName"]), _profile(eks, request)
    _require_no_other_deletion(cluster, view["fargateProfileName"])

    def remove() -> None:
        del cluster.fargate_profiles[view["fargateProfileName"]]
        access.dismiss_unused_compute(cluster)

    view["status"] = "DELETING"
    eks.work.begin(view["fargateProfileArn"], remove)
    return {"fargateProfile": view}


def _profile(eks: Eks, request: Json) -> Json:
    profiles = eks.cluster(request["clusterName"]).fargate_profiles
    return find(profiles, request["fargateProfileName"], "Fargate profile")


def _require_no_other_deletion(cluster: Cluster, name: str) -> None:
    for other, view in cluster.fargate_profiles.items():
        is_free = other == name or view["status"] != "DELETING"
        require_free(is_free, f"Fargate profile {other} is DELETING: wait until it is gone.")
