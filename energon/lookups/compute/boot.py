"""Decides whether EKS or Energon bootstraps a group's nodes, and checks the group's user data."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from energon import userdata
from energon.config.compute.all_groups import AnyGroup, NodeGroupConfig
from energon.config.compute.launch import CloudInitPart
from energon.config.compute.managed_groups import Managed
from energon.config.compute.shared_settings import GroupOrPool, NodeSettings
from energon.config.framework.problems import Problems, advise, refuse, warn
from energon.lookups.compute.images import Image
from energon.userdata.boot import MOST_BYTES

_TO_SHORTEN = {
    "ca_certificates": "Give only your own root authorities.",
    "proxy.no_proxy": "Use wider domains and ranges.",
}
_SWITCH = "enable_bootstrap_user_data"


def _parts(parts: Sequence[CloudInitPart]) -> list[userdata.Part]:
    return [userdata.Part(**part.model_dump()) for part in parts]


def _eks_can_bootstrap(group: AnyGroup, image: Image) -> bool:
    return isinstance(group, Managed) and image.stock is not None


def additions_of(settings: NodeSettings, image: Image) -> userdata.Boot:
    """What a group or pool adds to a bootstrap that EKS or Karpenter writes."""
    return userdata.Boot(
        image.family,
        joins_itself=False,
        hardened=image.stock is None,
        pre_bootstrap_user_data=settings.pre_bootstrap_user_data or "",
        post_bootstrap_user_data=settings.post_bootstrap_user_data or "",
        bootstrap_extra_args=settings.bootstrap_extra_args or "",
        cloudinit_pre_nodeadm=_parts(settings.cloudinit_pre_nodeadm),
        cloudinit_post_nodeadm=_parts(settings.cloudinit_post_nodeadm),
    )


def boot_of(
    config: NodeGroupConfig,
    group: AnyGroup,
    image: Image,
    labels: Mapping[str, str],
    max_pods: int | None,
) -> userdata.Boot:
    settings = group.settings
    additions = replace(
        additions_of(settings, image),
        max_pods=max_pods,
        has_ssh_key=bool(group.key_name) or config.ssh.has_key,
        template=group.template,
    )
    is_ours = settings.enable_bootstrap_user_data
    if is_ours is None:
        is_ours = not _eks_can_bootstrap(group, image) or userdata.needs_own_bootstrap(additions)
    if is_ours:
        # EKS's own bootstrap would have passed these to the kubelet.
        return replace(additions, joins_itself=True, labels=labels, taints=group.taints)
    return additions if _eks_can_bootstrap(group, image) else replace(additions, max_pods=None)


def boot_problems(
    group: AnyGroup, image: Image, boot: userdata.Boot, max_pods: int | None
) -> Problems:
    if not (boot.joins_itself or _eks_can_bootstrap(group, image)):
        yield from _with_only_the_users_bootstrap(group, image, boot, max_pods)
    elif not boot.joins_itself and userdata.needs_own_bootstrap(boot):
        message = "is false, but EKS's own bootstrap cannot apply this group's settings. Remove it."
        yield refuse(group.key(_SWITCH), message)
        return
    elif boot.joins_itself and isinstance(group, Managed) and group.settings.ami_release_version:
        yield refuse(
            group.key("ami_release_version"),
            "works only when EKS bootstraps the nodes, but this group's user data needs Energon's "
            "bootstrap. Pin the image with ami_id instead.",
        )
    yield from list(render_problems(group, boot)) or _clashes_with_eks(group, image, boot)


def _clashes_with_eks(group: AnyGroup, image: Image, boot: userdata.Boot) -> Problems:
    """EKS's bootstrap carries the group's labels and taints, so `boot` lacks them. On AL2 and
    Windows, only Energon's bootstrap takes others from the user data."""
    labels, taints = group.settings.labels, group.taints
    is_from_eks = not boot.joins_itself and _eks_can_bootstrap(group, image)
    if is_from_eks and (labels or taints) and boot.family in ("AL2023", "Bottlerocket"):
        try:
            userdata.render(replace(boot, labels=labels, taints=taints), userdata.ANY_CLUSTER)
        except userdata.UserDataError as error:
            yield warn(group.key(error.setting), str(error))


def render_problems(group: GroupOrPool, boot: userdata.Boot, added: int = 0) -> Problems:
    """`added` is the number of bytes that Karpenter adds at launch."""
    try:
        size = added + len(userdata.render(boot, userdata.ANY_CLUSTER).encode())
    except userdata.UserDataError as error:
        yield refuse(group.key(error.setting), str(error))
        return
    if size > MOST_BYTES:
        share = f" with about {added} of Karpenter's" if added else ""
        key = _largest_input(group, boot)
        yield refuse(
            key,
            f"brings the user data to {size} bytes{share}, but EC2 allows only {MOST_BYTES}. "
            + _TO_SHORTEN.get(
                key, "Replace the long content with a short script that downloads it."
            ),
        )


def _largest_input(group: GroupOrPool, boot: userdata.Boot) -> str:
    inputs = vars(boot) | {"user_data_template_path": boot.template}
    sizes = {
        group.key(k): len(str(v)) for k, v in inputs.items() if k not in ("template", "egress")
    }
    sizes["ca_certificates"] = len(boot.egress.certificates)
    sizes["proxy.no_proxy"] = len(str(boot.egress.no_proxy))
    return max(sizes, key=sizes.__getitem__)


def _with_only_the_users_bootstrap(
    group: AnyGroup, image: Image, boot: userdata.Boot, max_pods: int | None
) -> Problems:
    key = group.key(_SWITCH)
    own = boot.template or boot.pre_bootstrap_user_data or boot.cloudinit_pre_nodeadm
    if not (own or (image.family == "Bottlerocket" and boot.bootstrap_extra_args)):
        yield refuse(
            key,
            "is false, but EKS does not bootstrap this group, so no node would join the cluster. "
            "Remove this key, or give your own bootstrap in user_data_template_path.",
        )
    for setting in ("labels", "taints"):
        if getattr(group.settings, setting) and not isinstance(group, Managed):
            message = f"need Energon's bootstrap, but {key} is false. Remove one of the two keys."
            yield refuse(group.key(setting), message)
    if max_pods:
        yield advise(
            key, f"is false, so your bootstrap must set the kubelet's max pods to {max_pods}."
        )
