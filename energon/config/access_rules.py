"""What a cluster cannot have while only the aws-auth ConfigMap grants access."""

from energon.config.framework.model import rule
from energon.config.framework.problems import Problems, refuse
from energon.config.resolved import ResolvedConfig


def keys_needing_entries(config: ResolvedConfig) -> list[str]:
    """The keys that are set, and that work only through access entries."""
    needs = {
        "cluster_admins": config.cluster_admins,
        "eks_access_entries": config.eks_access_entries,
        "compute_config": config.is_auto_mode,
        "remote_network_config": config.remote_network_config,
        "capabilities": config.capabilities,
    }
    needs |= {f"teams.{name}.principal_arns": t.principal_arns for name, t in config.teams.items()}
    return [key for key, value in needs.items() if value]


@rule
def _config_map_problems(config: ResolvedConfig) -> Problems:
    if config.has_access_entries:
        return
    if not config.adopted:
        yield refuse(
            "authentication_mode",
            "is CONFIG_MAP, which only an adopted cluster can have, because Energon grants access "
            "through access entries. Use API or API_AND_CONFIG_MAP.",
        )
        return
    for key in keys_needing_entries(config):
        yield refuse(
            key,
            "needs access entries, which authentication_mode CONFIG_MAP does not allow. First set "
            "that key to API_AND_CONFIG_MAP, in a separate update.",
        )
