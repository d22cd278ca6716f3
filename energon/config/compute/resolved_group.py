"""A node group as it will be built, wherever in the config its settings came from."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Generic, Self, TypeVar

from energon.config.compute.ami_types import AMI_TYPES
from energon.config.compute.group_settings import GroupSettings
from energon.config.compute.images import ImageConfig, is_windows
from energon.config.compute.placement import Strategy
from energon.config.compute.scheduling import Taint
from energon.config.foundation.versions import numbers
from energon.config.framework.deferred import MaybeOutput
from energon.config.framework.model import rule
from energon.config.framework.problems import Problems, refuse

_Settings = TypeVar("_Settings", bound=GroupSettings, covariant=True)

_LARGEST_TEMPLATE = 256 * 1024


@dataclass(frozen=True, eq=False)
class NodeGroup(Generic[_Settings]):
    MAP_KEY: ClassVar[str]
    DEFAULTS_KEY: ClassVar[str]

    name: str
    settings: _Settings
    cluster: ImageConfig
    path: str
    """The config key that holds the group's settings. `moved` lists those that are elsewhere."""
    moved: Mapping[str, str]

    @classmethod
    def over_defaults(
        cls, name: str, own: GroupSettings, defaults: GroupSettings, cluster: ImageConfig
    ) -> Self:
        """As in terraform-aws-eks, a key set on the group replaces the default, with no merging."""
        inherited = defaults.model_fields_set - own.model_fields_set
        sources = dict.fromkeys(inherited, defaults) | dict.fromkeys(own.model_fields_set, own)
        values = {key: vars(model)[key] for key, model in sources.items() if key in vars(model)}
        settings = type(own).assembled(values, unreadable=set(sources) - set(values))
        moved = {key: f"{cls.DEFAULTS_KEY}.{key}" for key in inherited}
        return cls(name, settings, cluster, f"{cls.MAP_KEY}.{name}", moved)  # pyright: ignore[reportArgumentType]

    def key(self, setting: str) -> str:
        """The key under which the user wrote a setting, or would write it."""
        head, dot, rest = setting.partition(".")
        return self.moved.get(head, f"{self.path}.{head}") + dot + rest

    @property
    def purpose(self) -> str:
        """A label that is unique in the cluster. It is part of the group's resource names."""
        raise NotImplementedError

    @property
    def instance_types(self) -> list[str]:
        raise NotImplementedError

    @property
    def types_key(self) -> str:
        return self.key("instance_types")

    @property
    def kubernetes_version(self) -> str:
        return self.settings.kubernetes_version or self.cluster.eks_version

    @property
    def _stock_type(self) -> str | None:
        """The `ami_type` that gives the family of the group's stock image. None for other
        images."""
        settings, cluster = self.settings, self.cluster
        if settings.ami_id is not None:
            return None
        if settings.ami_type in AMI_TYPES:
            return settings.ami_type
        if cluster.has_own_image:
            return None
        return cluster.ami_type if cluster.ami_type in AMI_TYPES else cluster.default_ami_type

    @property
    def desired_size(self) -> int:
        desired = self.settings.desired_size
        return self.settings.min_size if desired is None else desired

    def is_typed(self, setting: str) -> bool:
        """Whether the user set a setting. For the main group, this asks the top-level key."""
        key = self.key(setting)
        is_main_key = key in type(self.cluster).model_fields
        return self.cluster.is_set(key) if is_main_key else self.settings.is_set(setting)

    @property
    def asked_size(self) -> int | None:
        """The desired size, if the user gave one."""
        return self.settings.desired_size if self.is_typed("desired_size") else None

    @property
    def size_key(self) -> str:
        """The key that decides how many nodes the group starts with."""
        bound = "min_size" if self.settings.desired_size is None else "max_size"
        is_bound = self.is_typed(bound) and getattr(self.settings, bound) == self.desired_size
        return self.key(bound if is_bound and self.asked_size is None else "desired_size")

    @property
    def taints(self) -> list[Taint]:
        return sorted(self.settings.taints.values(), key=str)

    @property
    def repels_pods(self) -> bool:
        return any(taint.effect != "PreferNoSchedule" for taint in self.taints)

    @property
    def is_windows(self) -> bool:
        """Judged by `ami_type` alone."""
        return is_windows(self.settings.ami_type)

    @property
    def has_spot(self) -> bool:
        raise NotImplementedError

    @property
    def reservation_id(self) -> MaybeOutput | None:
        target = self.settings.capacity_reservation_specification.capacity_reservation_target
        return target.capacity_reservation_id

    @property
    def is_in_a_block(self) -> bool:
        return self.settings.instance_market_options.market_type == "capacity-block"

    @property
    def own_strategy(self) -> Strategy | None:
        """The strategy of the placement group that Energon creates. None if it creates none."""
        settings, is_wanted = self.settings, self.settings.create_placement_group
        if is_wanted is None:
            # EC2 has already placed reserved capacity, perhaps too far apart for a new group.
            is_reserved = settings.capacity_reservation_specification.needs_a_reservation
            is_placed = is_reserved or settings.placement.group_name is not None
            is_wanted = settings.enable_efa_support and not is_placed
        return settings.placement_group_strategy if is_wanted else None

    @property
    def placement_group_setting(self) -> str:
        return "create_placement_group" if self.own_strategy else "placement.group_name"

    @property
    def key_name(self) -> str | None:
        return self.settings.key_name or self.settings.remote_access.ec2_ssh_key

    @cached_property
    def template(self) -> str | None:
        path = self.settings.user_data_template_path
        return None if path is None else Path(path).read_text(encoding="utf-8-sig")

    @rule
    def _sizes_are_in_order(self) -> Problems:
        least, most = self.settings.min_size, self.settings.max_size
        if least > most and self.is_typed("min_size"):
            message = f"{least} is above {self.key('max_size')} ({most}). Change one of them."
            yield refuse(self.key("min_size"), message)
        elif least > most:
            message = f"{most} is below {self.key('min_size')} ({least}). Change one of them."
            yield refuse(self.key("max_size"), message)
        elif not least <= self.desired_size <= most:
            yield refuse(
                self.key("desired_size"),
                f"{self.desired_size} must be from {self.key('min_size')} ({least}) "
                f"to {self.key('max_size')} ({most}).",
            )

    @rule
    def _image_can_be_found(self) -> Problems:
        key, own, version = self.key("ami_type"), self.settings, self.kubernetes_version
        yield from self.cluster.image_problems(key, own.ami_type, own.ami_id, version)

    @rule
    def _versions_are_of_stock_images(self) -> Problems:
        for key in ("ami_release_version", "kubernetes_version"):
            if self.settings.is_set(key) and self._stock_type is None:
                message = "applies only to EKS's own images. Remove it, or set a stock ami_type."
                yield refuse(self.key(key), message)

    @rule
    def _kubelets_trail_the_control_plane(self) -> Problems:
        own, cluster = self.kubernetes_version, self.cluster.eks_version
        if not 0 <= numbers(cluster)[1] - numbers(own)[1] <= 3:
            yield refuse(
                self.key("kubernetes_version"),
                f"{own} must be eks_version ({cluster}), or at most three minor versions older.",
            )

    @rule
    def _one_key_pair(self) -> Problems:
        if self.settings.remote_access.ec2_ssh_key not in (None, self.key_name):
            message = f"differs from {self.key('key_name')}, but a node has one key. Remove either."
            yield refuse(self.key("remote_access.ec2_ssh_key"), message)

    @rule
    def _policies_go_on_our_role(self) -> Problems:
        if self.settings.iam_role_arn is not None and self.settings.iam_role_additional_policies:
            yield refuse(
                self.key("iam_role_additional_policies"),
                "has no effect beside iam_role_arn. Attach the policies to that role yourself.",
            )

    @rule
    def _template_can_be_read(self) -> Problems:
        key, path = self.key("user_data_template_path"), self.settings.user_data_template_path
        if path is None:
            return
        try:
            if not Path(path).is_file():
                yield refuse(key, f"{path} is not a file. Give its path from the program's folder.")
            elif Path(path).stat().st_size > _LARGEST_TEMPLATE:
                yield refuse(key, f"{path} is over 256 KiB. User data can hold only 16 KiB.")
            elif "\0" in (self.template or ""):
                raise UnicodeError
        except OSError as error:
            yield refuse(key, f"{path} cannot be read: {error.strerror}.")
        except UnicodeError:
            yield refuse(key, f"{path} is not UTF-8 text. Save it as UTF-8.")
