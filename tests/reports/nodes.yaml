# The format is in test_reports.py.

- name: A group carries a node-role label that the kubelet may not set on itself, so its nodes never join.
  source: https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3346
  config:
    eks_managed_node_groups:
      work:
        labels: {node-role.kubernetes.io/worker: 'true'}
  expected: refused
  names: [labels]
  fixed:
    eks_managed_node_groups:
      work:
        labels: {node_type: worker}
  evidence: The kubelet's log in the thread shows it exiting over a kubernetes.io label outside the permitted
    set, and the group ends in NodeCreationFailure.

- name: Kubelet settings are exported as AL2 shell variables on an AL2023 group, and the nodes ignore
    them.
  source: https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3420
  config:
    eks_managed_node_groups:
      work:
        ami_type: AL2023_x86_64_STANDARD
        pre_bootstrap_user_data: |
          export USE_MAX_PODS=false
          export KUBELET_EXTRA_ARGS="--image-gc-high-threshold=70 --image-gc-low-threshold=50"
  expected: warned
  names: [pre_bootstrap_user_data]
  fixed:
    eks_managed_node_groups:
      work:
        ami_type: AL2023_x86_64_STANDARD
        cloudinit_pre_nodeadm:
        - content_type: application/node.eks.aws
          content: |
            ---
            apiVersion: node.eks.aws/v1alpha1
            kind: NodeConfig
            spec:
              kubelet:
                config:
                  imageGCHighThresholdPercent: 70
                  imageGCLowThresholdPercent: 50
  evidence: Only AL2's bootstrap.sh read those variables. AL2023 starts the kubelet through nodeadm, which
    reads a NodeConfig. The excerpt shows the config but not the answer; the maintainers explain AL2023's
    user data in issue 3186.

- name: A managed group has its own image but no bootstrap user data, so nothing joins its nodes.
  source: https://github.com/terraform-aws-modules/terraform-aws-eks/issues/1740
  config:
    eks_managed_node_groups:
      work: {ami_type: AL2023_x86_64_STANDARD, ami_id: ami-0123456789abcdef0, enable_bootstrap_user_data: false}
  expected: refused
  names: [enable_bootstrap_user_data]
  fixed:
    eks_managed_node_groups:
      work: {ami_type: AL2023_x86_64_STANDARD, ami_id: ami-0123456789abcdef0, enable_bootstrap_user_data: true}
  evidence: EKS adds no user data when the launch template names an image, and the thread reports that
    the bootstrap never ran. There the switch was presumably off by default; here it is written out.

- name: Instance tags are served through IMDS, which forbids the slashes in Kubernetes tag keys, so no
    instance launches.
  source: https://github.com/terraform-aws-modules/terraform-aws-eks/issues/1785
  config:
    self_managed_node_groups:
      work:
        metadata_options: {instance_metadata_tags: enabled}
  expected: refused
  names: [instance_metadata_tags]
  fixed:
    self_managed_node_groups:
      work:
        metadata_options: {instance_metadata_tags: disabled}
  evidence: With the option on, EC2 rejects keys such as kubernetes.io/cluster/NAME and the Auto Scaling
    group times out. A commenter confirms that turning it off cures this.

- name: A host-wide sysctl is put in the kubelet's list of allowed unsafe sysctls, and the nodes never
    join.
  source: https://github.com/eksctl-io/eksctl/issues/6145
  config:
    eks_managed_node_groups:
      work:
        cloudinit_pre_nodeadm:
        - content_type: application/node.eks.aws
          content: |
            ---
            apiVersion: node.eks.aws/v1alpha1
            kind: NodeConfig
            spec:
              kubelet:
                config:
                  allowedUnsafeSysctls:
                  - fs.aio-max-nr
  expected: refused
  names: [cloudinit_pre_nodeadm]
  fixed:
    eks_managed_node_groups:
      work:
        cloudinit_pre_nodeadm:
        - content_type: application/node.eks.aws
          content: |
            ---
            apiVersion: node.eks.aws/v1alpha1
            kind: NodeConfig
            spec:
              kubelet:
                config:
                  allowedUnsafeSysctls:
                  - net.core.somaxconn
  evidence: Kubernetes allows only namespaced sysctls there (kernel.shm*, kernel.msg*, kernel.sem, fs.mqueue.*,
    net.*), and the kubelet exits on others. The kubelet's NewAllowlist returns an error for
    any other name.

- name: A node disk is of type io1 with no IOPS figure, and the group fails to create.
  source: https://github.com/eksctl-io/eksctl/issues/1006
  config:
    self_managed_node_groups:
      work:
        block_device_mappings:
          root:
            device_name: /dev/xvda
            ebs: {volume_size: 100, volume_type: io1}
  expected: refused
  names: [iops]
  fixed:
    self_managed_node_groups:
      work:
        block_device_mappings:
          root:
            device_name: /dev/xvda
            ebs: {volume_size: 100, volume_type: io1, iops: 3000}
  evidence: EC2 has no default IOPS for io1. The maintainers trace the failure to the missing figure and
    add a field for it.

- name: A group spans a zone that does not offer its instance type, and it fails after the cluster is
    up.
  source: https://github.com/eksctl-io/eksctl/issues/6461
  config:
    eks_managed_node_groups:
      work:
        instance_types: [g4dn.xlarge]
  account:
    id: '123456789012'
    region: us-east-1
    vpcs:
    - id: vpc-0a1b2c3d4e5f60001
      name: batcave-east-dev
      cidr_blocks: [10.20.0.0/16]
      subnets:
      - {id: subnet-0a1b2c3d4e5f60001, name: batcave-east-dev-private-a, zone: us-east-1a, zone_id: use1-az1,
        cidr_block: 10.20.0.0/20}
      - {id: subnet-0a1b2c3d4e5f60002, name: batcave-east-dev-private-b, zone: us-east-1b, zone_id: use1-az2,
        cidr_block: 10.20.16.0/20}
      - {id: subnet-0a1b2c3d4e5f60003, name: batcave-east-dev-private-c, zone: us-east-1c, zone_id: use1-az4,
        cidr_block: 10.20.32.0/20}
    hosted_zones:
    - {id: Z0123456789EXAMPLE, name: example.internal}
    certificates:
    - {arn: 'arn:aws:acm:us-east-1:123456789012:certificate/11111111-2222-3333-4444-555555555555', domain: '*.example.internal'}
    unoffered_types:
      us-east-1c: [g4dn.xlarge]
  expected: refused
  names: [instance_types]
  fixed:
    eks_managed_node_groups:
      work:
        instance_types: [g4dn.xlarge]
        subnet_ids: [subnet-0a1b2c3d4e5f60001, subnet-0a1b2c3d4e5f60002]
  evidence: EKS rejected the group because one of its zones had no g4dn.xlarge. The thread's zone was
    us-west-2d.

- name: A group that is bootstrapped as Amazon Linux is given an Ubuntu image, and its nodes never join.
  source: https://github.com/eksctl-io/eksctl/issues/622
  config:
    self_managed_node_groups:
      work: {ami_type: AL2023_x86_64_STANDARD, ami_id: ami-0123456789abcdef0}
  account:
    id: '123456789012'
    region: us-east-1
    vpcs:
    - id: vpc-0a1b2c3d4e5f60001
      name: batcave-east-dev
      cidr_blocks: [10.20.0.0/16]
      subnets:
      - {id: subnet-0a1b2c3d4e5f60001, name: batcave-east-dev-private-a, zone: us-east-1a, zone_id: use1-az1,
        cidr_block: 10.20.0.0/20}
      - {id: subnet-0a1b2c3d4e5f60002, name: batcave-east-dev-private-b, zone: us-east-1b, zone_id: use1-az2,
        cidr_block: 10.20.16.0/20}
      - {id: subnet-0a1b2c3d4e5f60003, name: batcave-east-dev-private-c, zone: us-east-1c, zone_id: use1-az4,
        cidr_block: 10.20.32.0/20}
    hosted_zones:
    - {id: Z0123456789EXAMPLE, name: example.internal}
    certificates:
    - {arn: 'arn:aws:acm:us-east-1:123456789012:certificate/11111111-2222-3333-4444-555555555555', domain: '*.example.internal'}
    images:
    - id: ami-0123456789abcdef0
      name: ubuntu-eks/k8s_1.36/images/hvm-ssd-gp3/ubuntu-noble-24.04-amd64-server-20261101
      owner: 099720109477
      description: Canonical, Ubuntu EKS Node OS (k8s_1.36), 24.04 LTS, amd64
      volumes: {/dev/sda1: 20}
    - {id: ami-0123456789abcdef1, name: amazon-eks-node-al2023-x86_64-standard-1.36-v20261101, owner: self}
  expected: advised
  names: [ami_id]
  fixed:
    self_managed_node_groups:
      work: {ami_type: AL2023_x86_64_STANDARD, ami_id: ami-0123456789abcdef1}
  evidence: 'A maintainer reproduced it and blamed the image: it was Ubuntu, while the user data was for
    Amazon Linux. That image was also one Kubernetes version behind, which is left out here. The thread
    is from 2019, and Canonical''s tutorial of 2024 joins with bootstrap.sh. An image''s name cannot show that
    it lacks nodeadm, so this is advice.'

- name: A node's bootstrap settings name another cluster, copied from an example, and the nodes never
    join.
  source: https://github.com/eksctl-io/eksctl/issues/3563
  config:
    self_managed_node_groups:
      work:
        cloudinit_post_nodeadm:
        - content_type: application/node.eks.aws
          content: |
            ---
            apiVersion: node.eks.aws/v1alpha1
            kind: NodeConfig
            spec:
              cluster:
                name: managed-cluster
  expected: refused
  names: [cloudinit_post_nodeadm]
  fixed:
    self_managed_node_groups:
      work:
        cloudinit_post_nodeadm:
        - content_type: application/node.eks.aws
          content: |
            ---
            apiVersion: node.eks.aws/v1alpha1
            kind: NodeConfig
            spec:
              cluster:
                name: demo-dev
  evidence: In a comment, a user passed the example's cluster name to bootstrap.sh, and a maintainer named
    that as the fault. It is carried over to AL2023 here, where the last NodeConfig wins and the name
    is signed into the node's token.

- name: A Bottlerocket setting that must be a string is written as a number, and the nodes fail while
    booting.
  source: https://github.com/aws/karpenter-provider-aws/issues/2423
  config:
    eks_managed_node_groups:
      work:
        ami_type: BOTTLEROCKET_x86_64
        bootstrap_extra_args: |
          [settings.kernel.sysctl]
          "fs.inotify.max_user_watches" = 1048576
  expected: refused
  names: [bootstrap_extra_args]
  fixed:
    eks_managed_node_groups:
      work:
        ami_type: BOTTLEROCKET_x86_64
        bootstrap_extra_args: |
          [settings.kernel.sysctl]
          "fs.inotify.max_user_watches" = "1048576"
  evidence: The console log shows early-boot-config rejecting the integer 1048576 where it wants a string.
    The sysctl's name is my guess, and the case is moved to a managed group.

- name: A boot script uses the instance store's RAID mount before nodeadm has made it, and silently does
    nothing.
  source: https://github.com/aws/karpenter-provider-aws/issues/5981
  config:
    eks_managed_node_groups:
      work:
        instance_types: [m6id.xlarge]
        pre_bootstrap_user_data: |
          #!/bin/bash
          if [[ -d /mnt/k8s-disks/0 ]]; then
            mkdir /mnt/k8s-disks/0/cache
          fi
        cloudinit_pre_nodeadm:
        - content_type: application/node.eks.aws
          content: |
            ---
            apiVersion: node.eks.aws/v1alpha1
            kind: NodeConfig
            spec:
              instance:
                localStorage:
                  strategy: RAID0
  expected: warned
  names: [pre_bootstrap_user_data]
  fixed:
    eks_managed_node_groups:
      work:
        instance_types: [m6id.xlarge]
        cloudinit_pre_nodeadm:
        - content_type: application/node.eks.aws
          content: |
            ---
            apiVersion: node.eks.aws/v1alpha1
            kind: NodeConfig
            spec:
              instance:
                localStorage:
                  strategy: RAID0
  evidence: On AL2023 the reporter saw the mount appear only after the user data had run. It is moved
    to a managed group here. nodeadm of July 2026 still mounts the disks in nodeadm-run, after cloud-final.

- name: Kernel lockdown is raised on the NVIDIA variant, which then cannot load its driver or finish booting.
  source: https://github.com/bottlerocket-os/bottlerocket/issues/4218
  config:
    eks_managed_node_groups:
      work:
        ami_type: BOTTLEROCKET_x86_64_NVIDIA
        instance_types: [g5.xlarge]
        bootstrap_extra_args: |
          [settings.kernel]
          lockdown = "integrity"
  expected: refused
  names: [bootstrap_extra_args, lockdown]
  fixed:
    eks_managed_node_groups:
      work:
        ami_type: BOTTLEROCKET_x86_64_NVIDIA
        instance_types: [g5.xlarge]
        bootstrap_extra_args: |
          [settings.kernel]
          lockdown = "none"
  evidence: A maintainer explains that the NVIDIA modules are linked at boot and unsigned, and integrity
    mode blocks unsigned modules. The issue was still open in the stored copy.

- name: The NVIDIA variant is put on p2 instances, whose GPU its driver no longer supports, and the nodes
    never join.
  source: https://github.com/bottlerocket-os/bottlerocket/issues/3959
  config:
    eks_managed_node_groups:
      work:
        ami_type: BOTTLEROCKET_x86_64_NVIDIA
        instance_types: [p2.xlarge]
  expected: refused
  names: [instance_types]
  fixed:
    eks_managed_node_groups:
      work:
        ami_type: BOTTLEROCKET_x86_64_NVIDIA
        instance_types: [g4dn.xlarge]
  evidence: The K80 needs driver 470 or older, and eksctl's pull request 8226 says that no EKS image has
    one. The excerpt shows the config and the failure but not the answer. AWS may since have retired p2.

- name: A private ECR repository is set as the mirror of Docker Hub, and pulls silently bypass it.
  source: https://github.com/bottlerocket-os/bottlerocket/issues/3631
  config:
    eks_managed_node_groups:
      work:
        ami_type: BOTTLEROCKET_x86_64
        bootstrap_extra_args: |
          [[settings.container-registry.mirrors]]
          registry = "docker.io"
          endpoint = ["https://123456789012.dkr.ecr.us-east-1.amazonaws.com/v2/dockerhub"]
  expected: warned
  names: [bootstrap_extra_args]
  fixed:
    eks_managed_node_groups:
      work:
        ami_type: BOTTLEROCKET_x86_64
        bootstrap_extra_args: |
          [[settings.container-registry.mirrors]]
          registry = "docker.io"
          endpoint = ["https://mirror.example.internal"]
  evidence: Users and a maintainer see the ECR mirror skipped and the next source used. Issue 2427 shows
    the cause, as ECR answers 401 for a mirrored image and serves the same image under its ECR name.

- name: Valid TOML holds a setting that Bottlerocket does not know, and the node boots without its user
    data.
  source: https://github.com/bottlerocket-os/bottlerocket/issues/1346
  config:
    eks_managed_node_groups:
      work:
        ami_type: BOTTLEROCKET_x86_64
        bootstrap_extra_args: |
          [settings.kubernetes]
          maxPods = 15
  expected: refused
  names: [bootstrap_extra_args]
  fixed:
    eks_managed_node_groups:
      work:
        ami_type: BOTTLEROCKET_x86_64
        bootstrap_extra_args: |
          [settings.kubernetes]
          max-pods = 15
  evidence: A maintainer reports that unrecognized settings make the user data unusable, as broken TOML
    does. Pull request 4145 (2024) shows that the API still rejects unknown fields. The misspelt key is
    my own example.

- name: A NodeConfig has capitalized keys and has lost its indentation, so nodeadm cannot use it.
  source: https://github.com/awslabs/amazon-eks-ami/issues/2123
  config:
    eks_managed_node_groups:
      work:
        cloudinit_pre_nodeadm:
        - content_type: application/node.eks.aws
          content: |
            ---
            APIVersion: node.eks.aws/v1alpha1
            Kind: NodeConfig
            Spec:
            Cluster:
            Name: demo-dev
  expected: refused
  names: [cloudinit_pre_nodeadm]
  fixed:
    eks_managed_node_groups:
      work:
        cloudinit_pre_nodeadm:
        - content_type: application/node.eks.aws
          content: |
            ---
            apiVersion: node.eks.aws/v1alpha1
            kind: NodeConfig
            spec:
              cluster:
                name: demo-dev
  evidence: A maintainer reproduces a commenter's failure and cures it by fixing case and indentation.
    There it was the only NodeConfig; beside a correct one it may be ignored instead of fatal, so a warning
    is also fair.

- name: A NodeConfig's apiVersion lacks its final digit, and the node never joins.
  source: https://github.com/awslabs/amazon-eks-ami/issues/2052
  config:
    eks_managed_node_groups:
      work:
        instance_types: [m6id.xlarge]
        cloudinit_pre_nodeadm:
        - content_type: application/node.eks.aws
          content: |
            ---
            apiVersion: node.eks.aws/v1alpha
            kind: NodeConfig
            spec:
              instance:
                localStorage:
                  strategy: RAID0
  expected: refused
  names: [cloudinit_pre_nodeadm]
  fixed:
    eks_managed_node_groups:
      work:
        instance_types: [m6id.xlarge]
        cloudinit_pre_nodeadm:
        - content_type: application/node.eks.aws
          content: |
            ---
            apiVersion: node.eks.aws/v1alpha1
            kind: NodeConfig
            spec:
              instance:
                localStorage:
                  strategy: RAID0
  evidence: The posted user data says v1alpha, and nodeadm knows only v1alpha1. The excerpt cuts off the
    maintainer's answer, so the cause is read from the config.

- name: The kubelet is told to reserve particular CPUs, which clashes with the image's reserved cgroups,
    and it never starts.
  source: https://github.com/awslabs/amazon-eks-ami/issues/1334
  config:
    eks_managed_node_groups:
      work:
        instance_types: [m5.2xlarge]
        cloudinit_pre_nodeadm:
        - content_type: application/node.eks.aws
          content: |
            ---
            apiVersion: node.eks.aws/v1alpha1
            kind: NodeConfig
            spec:
              kubelet:
                flags:
                - --reserved-cpus=0-1
  expected: refused
  names: [cloudinit_pre_nodeadm]
  fixed:
    eks_managed_node_groups:
      work:
        instance_types: [m5.2xlarge]
        cloudinit_pre_nodeadm:
        - content_type: application/node.eks.aws
          content: |
            ---
            apiVersion: node.eks.aws/v1alpha1
            kind: NodeConfig
            spec:
              kubelet:
                config:
                  kubeReserved:
                    cpu: '2'
  evidence: The kubelet refuses reserved CPUs together with systemReservedCgroup or kubeReservedCgroup,
    and the image sets both. The thread is about AL2; issue 2794 (2026) says that the clash remains.

- name: Two kubelet flags follow --kubelet-extra-args without quotes, and the second is lost.
  source: https://github.com/awslabs/amazon-eks-ami/issues/29
  config:
    eks_version: '1.32'
    self_managed_node_groups:
      work: {ami_type: AL2_x86_64, bootstrap_extra_args: --kubelet-extra-args --max-pods=20 --node-labels=team=blue}
  expected: refused
  names: [bootstrap_extra_args]
  fixed:
    eks_version: '1.32'
    self_managed_node_groups:
      work: {ami_type: AL2_x86_64, bootstrap_extra_args: --kubelet-extra-args '--max-pods=20 --node-labels=team=blue'}
  evidence: bootstrap.sh takes one word after the option, and the reporter confirms that quotes cure it.
    This holds only for AL2, so for Kubernetes 1.32 or older. The stray word cannot take effect, and
    Energon refuses any word that bootstrap.sh would ignore.

- name: A boot script on AL2023 calls AL2's bootstrap.sh to pass kubelet arguments, and the call fails.
  source: https://github.com/awslabs/amazon-eks-ami/issues/1885
  config:
    self_managed_node_groups:
      work:
        ami_type: AL2023_x86_64_STANDARD
        pre_bootstrap_user_data: |
          #!/bin/bash
          set -e
          /etc/eks/bootstrap.sh demo-dev --kubelet-extra-args '--max-pods=20'
  expected: warned
  names: [pre_bootstrap_user_data]
  fixed:
    self_managed_node_groups:
      work:
        ami_type: AL2023_x86_64_STANDARD
        cloudinit_pre_nodeadm:
        - content_type: application/node.eks.aws
          content: |
            ---
            apiVersion: node.eks.aws/v1alpha1
            kind: NodeConfig
            spec:
              kubelet:
                config:
                  maxPods: 20
  evidence: AL2023 replaced the script with nodeadm, and a maintainer says in issue 1782 to leave the
    call out. The image's bootstrap.sh only prints an error and exits. nodeadm-run does not require
    the script to succeed, so the node joins from Energon's NodeConfig, without the arguments.

- name: GPU nodes run the standard image, so they join but have no NVIDIA driver.
  source: https://github.com/awslabs/amazon-eks-ami/issues/1817
  config:
    eks_managed_node_groups:
      work:
        ami_type: AL2023_x86_64_STANDARD
        instance_types: [g5.xlarge]
  expected: warned
  names: [ami_type]
  fixed:
    eks_managed_node_groups:
      work:
        ami_type: AL2023_x86_64_NVIDIA
        instance_types: [g5.xlarge]
  evidence: The reporter ran the standard AL2023 image, taking it for a GPU image, and the device plugin
    found no NVML library. The instance type is my choice.

- name: An IPv6 cluster has a group of Xen instances, on which the CNI crashes.
  source: https://github.com/aws/amazon-vpc-cni-k8s/issues/1935
  config:
    ip_family: ipv6
    eks_managed_node_groups:
      work:
        instance_types: [m4.large]
  expected: refused
  names: [instance_types]
  fixed:
    ip_family: ipv6
    eks_managed_node_groups:
      work:
        instance_types: [m5.large]
  evidence: IPv6 needs prefix delegation, which only Nitro instances have; a maintainer says so in the
    same reporter's issue 1929. The instance type is my choice.

- name: The kubelet's root folder is moved without telling the EBS driver, whose node pods then never
    start.
  source: https://github.com/kubernetes-sigs/aws-ebs-csi-driver/issues/1565
  config:
    eks_managed_node_groups:
      work:
        cloudinit_pre_nodeadm:
        - content_type: application/node.eks.aws
          content: |
            ---
            apiVersion: node.eks.aws/v1alpha1
            kind: NodeConfig
            spec:
              kubelet:
                flags:
                - --root-dir=/mnt/kubelet
  expected: refused
  names: [root-dir]
  fixed:
    eks_managed_node_groups:
      work:
        cloudinit_pre_nodeadm:
        - content_type: application/node.eks.aws
          content: |
            ---
            apiVersion: node.eks.aws/v1alpha1
            kind: NodeConfig
            spec:
              kubelet:
                flags:
                - --root-dir=/var/lib/kubelet
  evidence: The node plugin mounts /var/lib/kubelet/plugins_registry from the host, and the thread's events
    show that mount failing. The flag is carried over from AL2 to a NodeConfig.
