"""One KMS key for each kind of data, and the rights that the cluster needs on the user's keys."""

from dataclasses import dataclass

import pulumi_aws as aws
from pulumi import Input, Resource

from energon.components.foundation.roles import Role, as_json
from energon.components.part import ClusterContext, Part
from energon.config.cluster import ClusterConfig
from energon.config.foundation.keys import YEARLY
from energon.config.foundation.naming import digest, key_alias
from energon.lookups.facts import Facts
from energon.lookups.foundation.keys import our_keys
from energon.policies import keys
from energon.policies.document import policy

_SERVICE_ROLES = {
    "autoscaling": "autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling",
    "spot": "spot.amazonaws.com/AWSServiceRoleForEC2Spot",
}


@dataclass(frozen=True)
class Key:
    arn: Input[str] | None = None
    """None for AWS's own encryption."""
    resource: aws.kms.Key | None = None
    """Set only for a key of Energon's."""

    @property
    def given_arn(self) -> Input[str] | None:
        """The ARN, if the key is the user's."""
        return None if self.resource else self.arn


class Keys(Part):
    KIND = "Keys"

    def __init__(
        self,
        context: ClusterContext,
        config: ClusterConfig,
        facts: Facts,
        cluster_role: Role,
        choices: Resource,
    ) -> None:
        super().__init__(context, "keys")
        self._config, self._state, own = config, facts.state, facts.keys
        self.created: dict[str, aws.kms.Key] = {}
        """Energon's keys by purpose, including those that only older data needs."""
        self.aliases: dict[str, aws.kms.Alias] = {}
        for purpose in dict.fromkeys([*config.purposes_of_our_keys, *own.kept]):
            self._create(purpose, cluster_role, choices)

        chosen = {purpose: Key(key.arn, key) for purpose, key in self.created.items()}
        chosen |= {purpose: Key(key.arn) for purpose, key in own.by_purpose.items()}
        chosen |= dict.fromkeys(own.left_to_aws, Key())
        self.by_purpose = {purpose: chosen[purpose] for purpose in config.key_purposes}
        self.secrets, self.ebs = self.by_purpose["secrets"], self.by_purpose["ebs"]
        self._previous_arns = [key.arn for key in own.previous]
        self.volume_arns = [*filter(None, [self.ebs.arn]), *self._previous_arns]
        """The keys on which a volume driver needs rights."""
        self.of_objects: list[Resource] = [*filter(None, [self.created.get("s3")])]
        """The resources behind the keys that the bucket's objects may need."""
        for key in filter(None, [own.by_purpose.get("s3"), *own.previous]):
            self.of_objects += key.sources
        self._allow_control_plane(cluster_role)
        self._allow_nodes()

    def _create(self, purpose: str, cluster_role: Role, choices: Resource) -> None:
        context, config = self.context, self._config
        document = keys.key_policy(
            context.place, config, context.cluster_name, purpose, cluster_role.arn
        )
        self.created[purpose] = aws.kms.Key(
            self.child(purpose),
            description=f"{purpose} of the EKS cluster {context.cluster_name}",
            enable_key_rotation=config.enable_kms_key_rotation,
            rotation_period_in_days=self._rotation_period(purpose),
            deletion_window_in_days=config.kms_key_deletion_window_in_days,
            policy=as_json(document),
            tags=context.tags(name=f"{context.cluster_name}-{purpose}"),
            opts=self.protected(),
        )
        self.aliases[purpose] = aws.kms.Alias(
            self.child(purpose),
            name=key_alias(context.cluster_name, purpose),
            target_key_id=self.created[purpose].key_id,
            opts=self.options([choices]),
        )

    def _rotation_period(self, purpose: str) -> int | None:
        """The default is sent only to undo another period, which the provider would keep."""
        deployed = our_keys(self._state).get(purpose)
        has = deployed and deployed.outputs.get("rotationPeriodInDays")
        days = self._config.kms_key_rotation_period_in_days
        is_usual = days == YEARLY == (has or YEARLY)
        return None if is_usual or not self._config.enable_kms_key_rotation else days

    def _allow_control_plane(self, role: Role) -> None:
        """Only for the user's keys. Those of Energon allow the role in their own policies."""
        statements = [keys.encrypt_secrets(arn) for arn in filter(None, [self.secrets.given_arn])]
        if self._config.is_auto_mode:
            given = [*filter(None, [self.ebs.given_arn]), *self._previous_arns]
            statements += keys.attach_volumes(given)
        if statements and role.resource:
            role.ready.append(
                aws.iam.RolePolicy(
                    self.child("cluster"),
                    name="energon-keys",
                    role=role.name,
                    policy=as_json(policy(*statements)),
                    opts=self.options(),
                )
            )

    def _allow_nodes(self) -> None:
        config = self._config
        if (image_key := config.ami_kms_key_arn) is not None:
            names = {"autoscaling": "image", "spot": "image-spot"}
            self.ready += [self._grant(names[s], image_key, s) for s in config.key_grantees]
        wanted = [(*each, "autoscaling") for each in config.node_disk_keys.items()]
        wanted += [(*each, "spot") for each in config.spot_disk_keys.items()]
        if (given := self.ebs.given_arn) is not None:
            wanted += [("kms_keys.ebs", given, service) for service in config.key_grantees]
        # A grant is named after the key's ARN if that is known, so that groups can share the grant.
        grants = {}
        for config_key, arn, service in wanted:
            kind = "spot" if service == "spot" else "disk"
            grants[f"{kind}-{digest(arn if isinstance(arn, str) else config_key)}"] = arn, service
        self.ready += [self._grant(name, *grant) for name, grant in grants.items()]

    def _grant(self, purpose: str, key_arn: Input[str], service: str) -> aws.kms.Grant:
        """Only a grant can give a service-linked role a key whose policy does not name the role."""
        operations = "Decrypt Encrypt ReEncryptFrom ReEncryptTo GenerateDataKey "
        operations += "GenerateDataKeyWithoutPlaintext DescribeKey CreateGrant"
        place = self.context.place
        return aws.kms.Grant(
            self.child(purpose),
            name=self.context.physical_name(purpose),
            key_id=key_arn,
            grantee_principal=place.arn("iam", f"role/aws-service-role/{_SERVICE_ROLES[service]}"),
            operations=operations.split(),
            # Only the key's owner may revoke a grant, but this account may retire it.
            retiring_principal=place.arn("iam", "root"),
            retire_on_delete=True,
            opts=self.options(),
        )
