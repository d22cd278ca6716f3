# The format is in test_reports.py.

- name: A Karpenter pool buys only Spot in an account without the Spot service-linked role, and it never
    launches a node.
  source: https://github.com/eksctl-io/eksctl/issues/6064
  config:
    karpenter_node_pools:
      default:
        capacity_types: [spot]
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
    spot_service_role: false
  expected: refused
  names: [capacity_types]
  fixed:
    karpenter_node_pools:
      default:
        capacity_types: [on-demand]
  evidence: Every fleet request failed with ServiceLinkedRoleCreationNotPermitted until the reporters
    created the role. A tool that creates the role itself would also be right.

- name: Budgets list only Empty for the daytime in order to forbid other disruption, which leaves that
    disruption unlimited.
  source: https://github.com/aws/karpenter-provider-aws/issues/7026
  config:
    karpenter_node_pools:
      default:
        disruption:
          budgets:
          - nodes: 20%
            reasons: [Empty]
            schedule: 0 6 * * *
            duration: 20h
          - nodes: 20%
            reasons: [Underutilized, Empty]
            schedule: 0 2 * * *
            duration: 4h
  expected: advised
  names: [budgets]
  fixed:
    karpenter_node_pools:
      default:
        disruption:
          budgets:
          - {nodes: 20%}
          - nodes: '0'
            reasons: [Underutilized]
            schedule: 0 6 * * *
            duration: 20h
  evidence: 'A maintainer explains that budgets only restrict: when none is active for a reason, all nodes
    may be disrupted for it. Every budget takes effect, and a gap may be meant, so this is a risk.'

- name: A weekend budget uses the cron range sat-sun, which the cluster stores but the controller cannot
    parse.
  source: https://github.com/kubernetes-sigs/karpenter/issues/1866
  config:
    karpenter_node_pools:
      default:
        disruption:
          budgets:
          - {nodes: 10%}
          - {nodes: '0', schedule: 0 0 * * sat-sun, duration: 24h}
  expected: refused
  names: [schedule]
  fixed:
    karpenter_node_pools:
      default:
        disruption:
          budgets:
          - {nodes: 10%}
          - {nodes: '0', schedule: '0 0 * * sat,sun', duration: 24h}
  evidence: 'The controller logs an invalid cron for the pool. Pull request 8793 of the AWS provider gives
    the reason: Sunday is 0, so the range runs from 6 down to 0.'

- name: A short node lifetime is paired with a weekend freeze, and nodes still expire during the freeze.
  source: https://github.com/aws/karpenter-provider-aws/issues/7122
  config:
    karpenter_node_pools:
      default:
        disruption:
          expire_after: 48h
          budgets:
          - {nodes: '1'}
          - {nodes: '0', schedule: 0 8 * * fri, duration: 74h}
  expected: warned
  names: [expire_after]
  fixed:
    karpenter_node_pools:
      default:
        disruption:
          expire_after: Never
          budgets:
          - {nodes: '1'}
          - {nodes: '0', schedule: 0 8 * * fri, duration: 74h}
  evidence: A maintainer confirms that since v1 budgets cannot hold back expiry. A lifetime shorter than
    the freeze means that every node is replaced inside it. Never is Karpenter's value for no expiry.

- name: Karpenter's nodes are given the cluster ownership tag by hand, and the node class is rejected
    at the end of the apply.
  source: https://github.com/aws/karpenter-provider-aws/issues/4582
  config:
    karpenter_tags: {kubernetes.io/cluster/demo-dev: owned}
  expected: refused
  names: [karpenter_tags]
  fixed:
    karpenter_tags: {team: blue}
  evidence: Karpenter sets that tag itself and forbids it in a node class. The thread shows the old webhook's
    denial, and the EC2NodeClass CRD has the same rule. Leaving the tag out of the node class would also
    be right.

- name: Karpenter alone runs on Fargate and asks cluster DNS, which has no node until Karpenter starts,
    so it crashes forever.
  source: https://github.com/aws/karpenter-provider-aws/issues/5817
  config:
    create_main_node_group: false
    enable_eks_pod_identities: false
    fargate_profiles:
      karpenter:
        selectors:
        - namespace: '*'
          labels: {app.kubernetes.io/name: karpenter}
    karpenter_values: {dnsPolicy: ClusterFirst}
  expected: works
  result: With no node group, Energon runs CoreDNS on Fargate too, and installs it before Karpenter.
  names: [dnsPolicy]
  fixed:
    create_main_node_group: true
    enable_eks_pod_identities: false
    fargate_profiles:
      karpenter:
        selectors:
        - namespace: '*'
          labels: {app.kubernetes.io/name: karpenter}
    karpenter_values: {dnsPolicy: Default}
  evidence: With ClusterFirst the controller cannot resolve STS while CoreDNS is pending. The thread's
    fix is dnsPolicy Default; the fixed config also keeps the main group. ClusterFirst is the default
    of chart 1.14.1.

- name: An hourly budget lasting an hour is meant as a cap per hour, but it is always on and caps only
    simultaneous disruptions.
  source: https://github.com/kubernetes-sigs/karpenter/issues/1438
  config:
    karpenter_node_pools:
      default:
        disruption:
          budgets:
          - {nodes: 1%, schedule: '@hourly', duration: 60m}
  expected: warned
  names: [budgets]
  fixed:
    karpenter_node_pools:
      default:
        disruption:
          budgets:
          - {nodes: 1%}
          - {nodes: '0', schedule: 15 * * * *, duration: 45m}
  evidence: The reporter expected two nodes an hour and saw many more. A maintainer explains in issue
    6911 of the AWS provider that a budget limits concurrency and is not a rate. The schedule has no effect,
    because its window never closes.

- name: Highly available Redis is turned on in a cluster fixed at two nodes, and its third pods stay pending.
  source: https://github.com/argoproj/argo-cd/issues/8122
  config:
    argocd_values:
      redis-ha: {enabled: true}
    enable_karpenter: false
    eks_main_nodes_min_size: 2
    eks_main_nodes_desired_size: 2
    eks_main_nodes_max_size: 2
  expected: refused
  names: [redis-ha]
  fixed:
    argocd_values:
      redis-ha: {enabled: true}
    enable_karpenter: false
    eks_main_nodes_min_size: 3
    eks_main_nodes_desired_size: 3
    eks_main_nodes_max_size: 3
  evidence: A maintainer answers that the HA install needs three nodes because of its required anti-affinity.
    A message that names the main group's size is as good.

- name: A line added to the RBAC policy lacks a comma, and the Argo CD server crashes.
  source: https://github.com/argoproj/argo-cd/issues/2992
  config:
    argocd_values:
      configs:
        rbac:
          policy.csv: |
            g, ops, role:admin
            g, alice@example.com role:admin
  before:
    argocd_values:
      configs:
        rbac:
          policy.csv: |
            g, ops, role:admin
  expected: refused
  names: [policy.csv]
  fixed:
    argocd_values:
      configs:
        rbac:
          policy.csv: |
            g, ops, role:admin
            g, alice@example.com, role:admin
  evidence: The thread reproduces the crash with this shape of line on 1.4. In issue 14464, on 2.7, a
    missing comma makes every request unauthorized instead.

- name: RBAC settings are nested among the main ConfigMap's values, where Argo CD never reads them.
  source: https://github.com/argoproj/argo-cd/issues/9658
  config:
    argocd_values:
      configs:
        cm:
          rbacConfig: |
            policy.default: role:readonly
  expected: warned
  names: [rbacConfig]
  fixed:
    argocd_values:
      configs:
        rbac: {policy.default: 'role:readonly'}
  evidence: The reporter's text went into argocd-cm instead of argocd-rbac-cm. The thread uses server.config,
    which is now configs.cm; that map takes any key, so the chart cannot object.

- name: The admin password is given as plain text where a bcrypt hash belongs, and nobody can sign in
    with it.
  source: https://github.com/argoproj/argo-helm/issues/318
  config:
    argocd_values:
      configs:
        secret: {argocdServerAdminPassword: placeholder-password, argocdServerAdminPasswordMtime: '2026-01-01T00:00:00Z'}
  expected: refused
  names: [argocdServerAdminPassword]
  fixed:
    argocd_values:
      configs:
        secret: {argocdServerAdminPassword: $2a$10$abcdefghijklmnopqrstuu0123456789ABCDEFGHIJKLMNOPQRSTu,
          argocdServerAdminPasswordMtime: '2026-01-01T00:00:00Z'}
  evidence: Argo CD reads the value as a bcrypt hash, as the chart's values file says. The fixed value
    is a placeholder of the right form.

- name: The reconciliation interval is written in days and hours, and Argo CD quietly keeps its default.
  source: https://github.com/argoproj/argo-cd/issues/11995
  config:
    argocd_values:
      configs:
        cm: {timeout.reconciliation: 1d12h}
  expected: warned
  names: [timeout.reconciliation]
  fixed:
    argocd_values:
      configs:
        cm: {timeout.reconciliation: 1d}
  evidence: Go durations have no unit for days. Pull request 24551 (2025) shows the fallback to three
    minutes and ties it to this thread's users who wrote 1d. Argo CD 3.4.4 also reads
    whole days (util/env/env.go), so 1d now works, but days beside another unit still do not.

- name: Redis is turned off with no other Redis named, and Argo CD starts but cannot sync.
  source: https://github.com/argoproj/argo-helm/issues/157
  config:
    argocd_values:
      redis: {enabled: false}
  expected: refused
  names: [redis]
  fixed:
    argocd_values:
      redis: {enabled: true}
  evidence: Syncs failed on the lookup of argocd-redis, and worked with Redis on. The thread is from 2019;
    Argo CD still needs Redis.

- name: The job that makes Redis's password is turned off and nothing else makes the secret, so Redis
    never starts.
  source: https://github.com/argoproj/argo-helm/issues/2836
  config:
    argocd_values:
      redisSecretInit: {enabled: false}
  expected: refused
  names: [redisSecretInit]
  fixed:
    argocd_values:
      redisSecretInit: {enabled: true}
  evidence: The thread's reproduction on chart 7.3 shows Redis stuck on a config error until someone creates
    the argocd-redis secret by hand.

- name: The server insists on TLS behind a load balancer that forwards plain HTTP, and the site redirects
    forever.
  source: https://github.com/argoproj/argo-cd/issues/3274
  config:
    argocd_values:
      configs:
        params: {server.insecure: false}
      server:
        ingress:
          annotations: {alb.ingress.kubernetes.io/backend-protocol: HTTP}
  expected: refused
  names: [server.insecure]
  fixed:
    argocd_values:
      configs:
        params: {server.insecure: true}
      server:
        ingress:
          annotations: {alb.ingress.kubernetes.io/backend-protocol: HTTP}
  evidence: The reporter confirms that the missing insecure flag caused the loop. Pull request 2589 of
    argo-helm shows the same with an ALB.
