"""The inputs of the user-data renderers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from ipaddress import ip_network
from typing import Any, NamedTuple

from energon.config.compute.ami_types import Family
from energon.config.compute.scheduling import Taint
from energon.config.egress.way_out import Egress
from energon.config.foundation import quotas

PRE = "pre_bootstrap_user_data"
POST = "post_bootstrap_user_data"
ARGS = "bootstrap_extra_args"
PRE_PARTS = "cloudinit_pre_nodeadm"
POST_PARTS = "cloudinit_post_nodeadm"
KUBELET = "kubelet"
TEMPLATE = "user_data_template_path"

MOST_BYTES = quotas.USER_DATA.most or 0


class Part(NamedTuple):
    """One part of a MIME archive."""

    content_type: str
    content: str
    filename: str | None = None
    merge_type: str | None = None


class UserDataError(Exception):
    """One of a group's settings cannot take effect."""

    def __init__(self, setting: str, message: str) -> None:
        super().__init__(message)
        self.setting = setting


@dataclass(frozen=True)
class ClusterEndpoint:
    name: str
    url: str
    certificate_authority: str
    """Base64, as EKS gives it."""
    service_cidr: str

    @property
    def ip_family(self) -> str:
        return f"ipv{ip_network(self.service_cidr, strict=False).version}"

    @property
    def dns_ip(self) -> str:
        return str(ip_network(self.service_cidr, strict=False)[10])


ANY_CLUSTER = ClusterEndpoint(
    "c" * 100, "https://" + "e" * 90, "A" * 1500, "fd00:1111:2222:3333::/108"
)
"""Values at least as long as a real cluster's, for checking user data before the cluster exists."""


@dataclass(frozen=True)
class Boot:
    family: Family
    joins_itself: bool
    """Whether Energon writes the whole bootstrap. If not, EKS or Karpenter adds its own."""
    labels: Mapping[str, str] = field(default_factory=dict)
    taints: Sequence[Taint] = ()
    max_pods: int | None = None
    hardened: bool = False
    """A gold or custom image, which may have turned IP forwarding off."""
    has_ssh_key: bool = False
    karpenter_version: str = ""
    """Set only for a pool."""
    kubelet: Mapping[str, Any] = field(default_factory=dict)
    """A pool's kubelet settings."""
    pre_bootstrap_user_data: str = ""
    post_bootstrap_user_data: str = ""
    bootstrap_extra_args: str = ""
    cloudinit_pre_nodeadm: Sequence[Part] = ()
    cloudinit_post_nodeadm: Sequence[Part] = ()
    template: str | None = None
    """The text of the user's own template."""
    egress: Egress = field(default_factory=Egress)

    def first_given(self, *settings: str) -> str | None:
        return next((setting for setting in settings if getattr(self, setting)), None)
