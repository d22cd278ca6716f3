"""Entries that several scopes share."""

from energon.config.renames.entries import NotNeeded, Renamed, Unsupported

OWN_NAMES = NotNeeded("Energon names and describes what it makes.")
FROM_CLUSTER = NotNeeded("Energon takes it from the cluster.")
FROM_PROVIDER = NotNeeded("It comes from the AWS provider: see aws:region and your credentials.")
TIMEOUTS = NotNeeded("Pulumi waits for each resource, with the provider's timeouts.")
ALWAYS_MADE = Unsupported("What is in the config is made. Leave out what you do not want.", True)
SHARED_TAGS = Unsupported("That resource has no tags of its own. Use tags.")
ROLE_UNLESS_GIVEN = NotNeeded("A role is made unless iam_role_arn names one of yours.")
CNI_POLICY = NotNeeded("The VPC CNI has a role of its own, with the policy that it needs.")
OWN_POLICY = Unsupported("Make a managed policy, and attach it with iam_role_additional_policies.")
EFA = Unsupported("Energon does not set up Elastic Fabric Adapters.", False)
FORCED_UPDATE = Unsupported("Updates are never forced. Clear what blocks them first.", False)
SESSION_LENGTH = Unsupported("Roles keep IAM's default session of one hour.")

_EVERY_ROLE = "There it applies to every role."
ROLE_PATH = Renamed("iam_role_path", _EVERY_ROLE, at_top=True)
ROLE_BOUNDARY = Renamed("iam_role_permissions_boundary", _EVERY_ROLE, at_top=True)
