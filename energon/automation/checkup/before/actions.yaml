# The IAM actions with which the AWS provider reads, creates, updates and deletes each kind of resource.
# An action is of `service` unless it has a prefix. In `resources`, {name} is the resource's input.
autoscaling.Group:
  service: autoscaling
  resources: autoScalingGroup:*:autoScalingGroupName/{namePrefix}*
  read: DescribeAutoScalingGroups DescribeScalingActivities
  create: CreateAutoScalingGroup ec2:RunInstances
  update: UpdateAutoScalingGroup CreateOrUpdateTags DeleteTags StartInstanceRefresh
  delete: UpdateAutoScalingGroup DeleteAutoScalingGroup
autoscaling.LifecycleHook:
  service: autoscaling
  resources: autoScalingGroup:*:autoScalingGroupName/{autoscalingGroupName}
  read: DescribeLifecycleHooks
  create: PutLifecycleHook
  update: PutLifecycleHook
  delete: DeleteLifecycleHook
autoscaling.Tag:
  service: autoscaling
  resources: autoScalingGroup:*:autoScalingGroupName/{autoscalingGroupName}
  read: DescribeTags
  create: CreateOrUpdateTags
  update: CreateOrUpdateTags
  delete: DeleteTags
cloudwatch.EventRule:
  service: events
  resources: rule/{name}
  read: DescribeRule ListTagsForResource
  create: PutRule TagResource
  update: PutRule TagResource UntagResource
  delete: DeleteRule
cloudwatch.EventTarget:
  service: events
  resources: rule/{rule}
  read: ListTargetsByRule
  create: PutTargets
  update: PutTargets
  delete: RemoveTargets
cloudwatch.LogGroup:
  service: logs
  resources: log-group:{name} log-group:{name}:*
  read: DescribeLogGroups ListTagsForResource
  create: CreateLogGroup TagResource PutRetentionPolicy
  update: PutRetentionPolicy DeleteRetentionPolicy AssociateKmsKey TagResource UntagResource
  delete: DeleteLogGroup
ec2.EgressOnlyInternetGateway:
  service: ec2
  resources: egress-only-internet-gateway/*
  read: DescribeEgressOnlyInternetGateways
  create: CreateEgressOnlyInternetGateway CreateTags
  update: CreateTags DeleteTags
  delete: DeleteEgressOnlyInternetGateway
ec2.Eip:
  service: ec2
  resources: elastic-ip/*
  read: DescribeAddresses DescribeAddressesAttribute
  create: AllocateAddress CreateTags
  update: CreateTags DeleteTags
  delete: DisassociateAddress ReleaseAddress
ec2.FlowLog:
  service: ec2
  resources: vpc-flow-log/*
  read: DescribeFlowLogs
  create: CreateFlowLogs CreateTags
  update: CreateTags DeleteTags
  delete: DeleteFlowLogs
ec2.InternetGateway:
  service: ec2
  resources: internet-gateway/*
  read: DescribeInternetGateways
  create: CreateInternetGateway AttachInternetGateway CreateTags
  update: CreateTags DeleteTags
  delete: DetachInternetGateway DeleteInternetGateway
ec2.KeyPair:
  service: ec2
  resources: key-pair/*
  read: DescribeKeyPairs
  create: ImportKeyPair CreateTags
  update: CreateTags DeleteTags
  delete: DeleteKeyPair
ec2.LaunchTemplate:
  service: ec2
  resources: launch-template/*
  read: DescribeLaunchTemplates DescribeLaunchTemplateVersions
  create: CreateLaunchTemplate CreateTags
  update: CreateLaunchTemplateVersion ModifyLaunchTemplate CreateTags DeleteTags
  delete: DeleteLaunchTemplate
ec2.NatGateway:
  service: ec2
  resources: natgateway/*
  read: DescribeNatGateways
  create: CreateNatGateway CreateTags
  update: CreateTags DeleteTags
  delete: DeleteNatGateway
ec2.PlacementGroup:
  service: ec2
  resources: placement-group/*
  read: DescribePlacementGroups
  create: CreatePlacementGroup CreateTags
  update: CreateTags DeleteTags
  delete: DeletePlacementGroup
ec2.Route:
  service: ec2
  resources: route-table/*
  read: DescribeRouteTables
  create: CreateRoute
  update: ReplaceRoute
  delete: DeleteRoute
ec2.RouteTable:
  service: ec2
  resources: route-table/*
  read: DescribeRouteTables
  create: CreateRouteTable CreateTags
  update: CreateTags DeleteTags
  delete: DeleteRouteTable
ec2.RouteTableAssociation:
  service: ec2
  resources: route-table/*
  read: DescribeRouteTables
  create: AssociateRouteTable
  update: ReplaceRouteTableAssociation
  delete: DisassociateRouteTable
ec2.SecurityGroup:
  service: ec2
  resources: security-group/*
  read: DescribeSecurityGroups
  create: CreateSecurityGroup RevokeSecurityGroupEgress CreateTags
  update: CreateTags DeleteTags
  delete: DescribeNetworkInterfaces DeleteSecurityGroup
ec2.Subnet:
  service: ec2
  resources: subnet/*
  read: DescribeSubnets
  create: CreateSubnet ModifySubnetAttribute CreateTags
  update: ModifySubnetAttribute CreateTags DeleteTags
  delete: DeleteSubnet
ec2.Tag:
  service: ec2
  resources: security-group/*
  read: DescribeTags
  create: CreateTags
  update: CreateTags
  delete: DeleteTags
ec2.Vpc:
  service: ec2
  resources: vpc/*
  read: DescribeVpcs DescribeVpcAttribute DescribeNetworkAcls DescribeRouteTables
    DescribeSecurityGroups
  create: CreateVpc ModifyVpcAttribute CreateTags
  update: ModifyVpcAttribute AssociateVpcCidrBlock CreateTags DeleteTags
  delete: DeleteVpc
ec2.VpcEndpoint:
  service: ec2
  resources: vpc-endpoint/*
  read: DescribeVpcEndpoints DescribePrefixLists
  create: CreateVpcEndpoint CreateTags
  update: ModifyVpcEndpoint CreateTags DeleteTags
  delete: DeleteVpcEndpoints
ec2.VpcIpv4CidrBlockAssociation:
  service: ec2
  resources: vpc/*
  read: DescribeVpcs
  create: AssociateVpcCidrBlock
  delete: DisassociateVpcCidrBlock
efs.BackupPolicy:
  service: elasticfilesystem
  resources: file-system/{fileSystemId}
  read: DescribeBackupPolicy
  create: PutBackupPolicy
  update: PutBackupPolicy
  delete: PutBackupPolicy
efs.FileSystem:
  service: elasticfilesystem
  resources: file-system/*
  read: DescribeFileSystems DescribeLifecycleConfiguration
  create: CreateFileSystem TagResource PutLifecycleConfiguration UpdateFileSystemProtection
  update: UpdateFileSystem PutLifecycleConfiguration TagResource UntagResource
  delete: DeleteFileSystem
efs.FileSystemPolicy:
  service: elasticfilesystem
  resources: file-system/{fileSystemId}
  read: DescribeFileSystemPolicy
  create: PutFileSystemPolicy
  update: PutFileSystemPolicy
  delete: DeleteFileSystemPolicy
efs.MountTarget:
  service: elasticfilesystem
  resources: file-system/{fileSystemId}
  read: DescribeMountTargets DescribeMountTargetSecurityGroups
  create: CreateMountTarget ec2:CreateNetworkInterface ec2:DescribeSubnets
  update: ModifyMountTargetSecurityGroups
  delete: DeleteMountTarget ec2:DeleteNetworkInterface
eks.AccessEntry:
  service: eks
  resources: cluster/{clusterName} access-entry/{clusterName}/*/*/*/*
  read: DescribeAccessEntry
  create: CreateAccessEntry TagResource
  update: UpdateAccessEntry TagResource UntagResource
  delete: DeleteAccessEntry
eks.AccessPolicyAssociation:
  service: eks
  resources: access-entry/{clusterName}/*/*/*/*
  read: ListAssociatedAccessPolicies
  create: AssociateAccessPolicy
  delete: DisassociateAccessPolicy
eks.Addon:
  service: eks
  resources: cluster/{clusterName} addon/{clusterName}/{addonName}/*
  read: DescribeAddon
  create: CreateAddon TagResource
  update: UpdateAddon DescribeUpdate TagResource UntagResource
  delete: DeleteAddon
eks.Capability:
  service: eks
  resources: cluster/{clusterName} capability/{clusterName}/*/*/*
  read: DescribeCapability
  create: CreateCapability TagResource
  update: UpdateCapability DescribeUpdate TagResource UntagResource
  delete: DeleteCapability
eks.Cluster:
  service: eks
  resources: cluster/{name}
  read: DescribeCluster
  create: CreateCluster TagResource kms:DescribeKey kms:CreateGrant
  update: UpdateClusterConfig UpdateClusterVersion DescribeUpdate TagResource UntagResource
  delete: DeleteCluster
eks.FargateProfile:
  service: eks
  resources: cluster/{clusterName} fargateprofile/{clusterName}/*/*
  read: DescribeFargateProfile
  create: CreateFargateProfile TagResource
  update: TagResource UntagResource
  delete: DeleteFargateProfile
eks.IdentityProviderConfig:
  service: eks
  resources: cluster/{clusterName} identityproviderconfig/{clusterName}/oidc/*/*
  read: DescribeIdentityProviderConfig
  create: AssociateIdentityProviderConfig TagResource
  update: TagResource UntagResource
  delete: DisassociateIdentityProviderConfig
eks.NodeGroup:
  service: eks
  resources: cluster/{clusterName} nodegroup/{clusterName}/*/*
  read: DescribeNodegroup
  create: CreateNodegroup TagResource ec2:RunInstances
  update: UpdateNodegroupConfig UpdateNodegroupVersion DescribeUpdate TagResource UntagResource
  delete: DeleteNodegroup
eks.PodIdentityAssociation:
  service: eks
  resources: cluster/{clusterName} podidentityassociation/{clusterName}/*
  read: DescribePodIdentityAssociation
  create: CreatePodIdentityAssociation TagResource
  update: UpdatePodIdentityAssociation TagResource UntagResource
  delete: DeletePodIdentityAssociation
iam.InstanceProfile:
  service: iam
  resources: instance-profile{path}{name}
  read: GetInstanceProfile
  create: CreateInstanceProfile TagInstanceProfile AddRoleToInstanceProfile
  update: AddRoleToInstanceProfile RemoveRoleFromInstanceProfile TagInstanceProfile
    UntagInstanceProfile
  delete: RemoveRoleFromInstanceProfile DeleteInstanceProfile
iam.OpenIdConnectProvider:
  service: iam
  resources: oidc-provider/*
  read: GetOpenIDConnectProvider
  create: CreateOpenIDConnectProvider TagOpenIDConnectProvider
  update: AddClientIDToOpenIDConnectProvider RemoveClientIDFromOpenIDConnectProvider
    TagOpenIDConnectProvider UntagOpenIDConnectProvider
  delete: DeleteOpenIDConnectProvider
iam.Role:
  service: iam
  resources: role{path}{name}
  read: GetRole ListRolePolicies ListAttachedRolePolicies GetRolePolicy
  create: CreateRole TagRole PassRole PutRolePolicy AttachRolePolicy
  update: UpdateAssumeRolePolicy PutRolePermissionsBoundary TagRole UntagRole
  delete: ListInstanceProfilesForRole DeleteRole
iam.RolePolicy:
  service: iam
  resources: role{path}{role}
  read: GetRolePolicy
  create: PutRolePolicy
  update: PutRolePolicy
  delete: DeleteRolePolicy
iam.RolePolicyAttachment:
  service: iam
  resources: role{path}{role}
  read: ListAttachedRolePolicies
  create: AttachRolePolicy
  delete: DetachRolePolicy
kms.Alias:
  service: kms
  resources: "{name}"
  read: ListAliases
  create: CreateAlias
  update: UpdateAlias
  delete: DeleteAlias
kms.Grant:
  service: kms
  resources: key/*
  read: ListGrants
  create: CreateGrant
  delete: RevokeGrant
kms.Key:
  service: kms
  resources: key/*
  read: DescribeKey GetKeyPolicy GetKeyRotationStatus ListResourceTags
  create: CreateKey TagResource PutKeyPolicy EnableKeyRotation
  update: PutKeyPolicy UpdateKeyDescription EnableKeyRotation TagResource UntagResource
  delete: ScheduleKeyDeletion
rolesanywhere.Profile:
  service: rolesanywhere
  resources: profile/*
  read: GetProfile ListTagsForResource
  create: CreateProfile TagResource
  update: UpdateProfile TagResource UntagResource
  delete: DeleteProfile
rolesanywhere.TrustAnchor:
  service: rolesanywhere
  resources: trust-anchor/*
  read: GetTrustAnchor ListTagsForResource
  create: CreateTrustAnchor TagResource
  update: UpdateTrustAnchor TagResource UntagResource
  delete: DeleteTrustAnchor
s3.Bucket:
  service: s3
  resources: "{bucket}"
  read: ListBucket ListTagsForResource GetAccelerateConfiguration GetBucketAcl GetBucketCORS
    GetBucketLogging GetBucketObjectLockConfiguration GetBucketPolicy GetBucketRequestPayment
    GetBucketVersioning GetBucketWebsite GetEncryptionConfiguration GetLifecycleConfiguration
    GetReplicationConfiguration
  create: CreateBucket TagResource
  update: TagResource UntagResource
  delete: DeleteBucket
s3.BucketLifecycleConfiguration:
  service: s3
  resources: "{bucket}"
  read: GetLifecycleConfiguration
  create: PutLifecycleConfiguration
  update: PutLifecycleConfiguration
  delete: PutLifecycleConfiguration
s3.BucketLogging:
  service: s3
  resources: "{bucket}"
  read: GetBucketLogging
  create: PutBucketLogging
  update: PutBucketLogging
  delete: PutBucketLogging
s3.BucketOwnershipControls:
  service: s3
  resources: "{bucket}"
  read: GetBucketOwnershipControls
  create: PutBucketOwnershipControls
  update: PutBucketOwnershipControls
  delete: PutBucketOwnershipControls
s3.BucketPolicy:
  service: s3
  resources: "{bucket}"
  read: GetBucketPolicy
  create: PutBucketPolicy
  update: PutBucketPolicy
  delete: DeleteBucketPolicy
s3.BucketPublicAccessBlock:
  service: s3
  resources: "{bucket}"
  read: GetBucketPublicAccessBlock
  create: PutBucketPublicAccessBlock
  update: PutBucketPublicAccessBlock
  delete: PutBucketPublicAccessBlock
s3.BucketServerSideEncryptionConfiguration:
  service: s3
  resources: "{bucket}"
  read: GetEncryptionConfiguration
  create: PutEncryptionConfiguration
  update: PutEncryptionConfiguration
  delete: PutEncryptionConfiguration
s3.BucketVersioning:
  service: s3
  resources: "{bucket}"
  read: GetBucketVersioning
  create: PutBucketVersioning
  update: PutBucketVersioning
  delete: PutBucketVersioning
sqs.Queue:
  service: sqs
  resources: "{name}"
  read: GetQueueAttributes ListQueueTags
  create: CreateQueue TagQueue SetQueueAttributes
  update: SetQueueAttributes TagQueue UntagQueue
  delete: DeleteQueue
sqs.QueuePolicy:
  service: sqs
  read: GetQueueAttributes
  create: SetQueueAttributes
  update: SetQueueAttributes
  delete: SetQueueAttributes
ssm.Parameter:
  service: ssm
  resources: parameter{name}
  read: GetParameter DescribeParameters ListTagsForResource
  create: PutParameter AddTagsToResource
  update: PutParameter AddTagsToResource RemoveTagsFromResource
  delete: DeleteParameter
vpc.SecurityGroupEgressRule:
  service: ec2
  resources: security-group/*
  read: DescribeSecurityGroupRules
  create: AuthorizeSecurityGroupEgress CreateTags
  update: ModifySecurityGroupRules CreateTags DeleteTags
  delete: RevokeSecurityGroupEgress
vpc.SecurityGroupIngressRule:
  service: ec2
  resources: security-group/*
  read: DescribeSecurityGroupRules
  create: AuthorizeSecurityGroupIngress CreateTags
  update: ModifySecurityGroupRules CreateTags DeleteTags
  delete: RevokeSecurityGroupIngress
