"""The rules that join teams to the rest of the cluster: its namespaces, nodes and Argo CD."""

from energon.config.foundation.access import principal_identity
from energon.config.framework.model import rule
from energon.config.framework.problems import Problems, advise, refuse, warn
from energon.config.framework.types import literals
from energon.config.platform.addon_kinds import ADDON_KINDS
from energon.config.platform.argocd import ArgoCdConfig
from energon.config.platform.controllers import CONTROLLERS
from energon.config.resolved import ResolvedConfig

# Reserved whether or not they are in use, so that a team never blocks a later edit.
_RESERVED = {
    *(each.namespace for each in (*ADDON_KINDS.values(), *CONTROLLERS)),
    *("default", "amazon-guardduty", "aws-observability"),
}


@rule
def _namespace_problems(config: ResolvedConfig) -> Problems:
    if not config.teams:
        return
    managed = filter(None, (each.configuration.argo_cd for each in config.capabilities.values()))
    # Many add-ons install into a namespace with their own name.
    taken = {*_RESERVED, *config.installed_addons, *(each.namespace for each in managed)}
    for name in config.teams:
        if name in taken or name.startswith("kube-"):
            yield refuse(
                f"teams.{name}",
                "is the name of a namespace that Kubernetes, AWS or Energon uses. Give the team "
                "another name.",
            )
        elif not config.can_run_pods_in(name):
            yield advise(
                f"teams.{name}",
                "has a namespace that no Fargate profile selects, and the cluster has no nodes. "
                "Its pods would stay pending. Add a selector for it to fargate_profiles.",
            )
    for name, row in config.release_rows.items():
        if row.namespace in config.teams:
            yield refuse(
                f"helm_releases.{name}.namespace",
                f"is the namespace of the team {row.namespace}, whose members could read the "
                "release's values and act as its service accounts. Choose another namespace, or "
                "deploy the chart as one of the team's argocd_applications.",
            )


@rule
def _unused_keys(config: ArgoCdConfig) -> Problems:
    why = "argocd_use_sso is not true" if config.enable_argocd else "enable_argocd is false"
    for name, team in config.teams.items():
        if team.okta_groups and not config.has_sso:
            yield warn(f"teams.{name}.okta_groups", f"has no effect, because {why}.")
        if team.source_repos and not config.enable_argocd:
            yield warn(f"teams.{name}.source_repos", f"has no effect, because {why}.")


@rule
def _application_problems(config: ArgoCdConfig) -> Problems:
    for name, application in config.argocd_applications.items() if config.enable_argocd else ():
        key, project = f"argocd_applications.{name}", application.project
        namespace = application.namespace or name
        if project in config.teams:
            if application.namespace not in (None, project):
                yield refuse(
                    f"{key}.namespace",
                    f"is {namespace}, but the project of the team {project} can deploy only to the "
                    f"namespace {project}. Remove this key.",
                )
        elif namespace in config.teams and not application.is_set("project"):
            yield advise(
                key,
                f"deploys to the namespace of the team {namespace}, but is not in the team's "
                "project, so whoever writes to its repository can change the whole cluster. Set "
                f"project to {namespace}, or to default if you mean that.",
            )


@rule
def _project_problems(config: ArgoCdConfig) -> Problems:
    for key in ("argocd_applications", "argocd_repositories") if config.enable_argocd else ():
        for name, each in getattr(config, key).items():
            if each.project not in (None, "default", *config.teams):
                yield advise(
                    f"{key}.{name}.project",
                    f"is {each.project}, which is not in teams, so Energon does not create that "
                    "project. Add the team, or create the project in Argo CD yourself.",
                )


@rule
def _group_problems(config: ArgoCdConfig) -> Problems:
    repositories = config.argocd_repositories.items()
    shared = [name for name, each in repositories if each.has_credential and not each.project]
    for name, team in config.teams.items() if config.has_sso else ():
        if shared and team.okta_groups and not team.source_repos:
            yield warn(
                f"teams.{name}.source_repos",
                "is empty, so the team's members can read a private repository with the "
                f"credentials of argocd_repositories.{shared[0]}. List the team's repositories. "
                'To share those credentials, set source_repos to ["*"].',
            )
        for group in team.okta_groups:
            if config.argocd_group_roles.get(group) == "admin":
                yield warn(
                    f"teams.{name}.okta_groups",
                    f"{group} has the role admin in argocd_group_roles, so it is not held to the "
                    "team's project. Remove it from one of the two.",
                )


@rule
def _kubectl_group_problems(config: ResolvedConfig) -> Problems:
    for key, provider in config.identity_providers.items():
        for group, role in provider.group_roles.items():
            teams = [name for name, team in config.teams.items() if group in team.okta_groups]
            if teams and role != "view":
                yield advise(
                    f"identity_providers.{key}.group_roles.{group}",
                    f"gives the group of the team {teams[0]} the role {role} in every namespace, "
                    "so its members can change other teams' workloads with kubectl. Remove it, and "
                    "bind the group to a role in the team's namespace instead.",
                )


@rule
def _machine_problems(config: ResolvedConfig) -> Problems:
    """EKS makes the access entries of these roles. The node groups have a rule of their own."""
    roles = [profile.iam_role_arn for profile in config.fargate_profiles.values()]
    roles += [config.compute_config and config.compute_config.node_role_arn]
    machines = set(map(principal_identity, literals(roles)))
    for key, arn in config.members:
        if principal_identity(arn) in machines:
            yield refuse(key, f"{arn} is the role of a Fargate profile or of Auto Mode's nodes.")
