config:
  aws:region: us-east-1

  energon:env: prod
  energon:cluster_custom_name: batcave-prod
  energon:is_prod_cluster: true
  energon:eks_version: "1.36"
  energon:gold_image_date: "2026-11"
  energon:cluster_admins:
    - arn:aws:iam::123456789012:role/deployer
  energon:eks_access_entries:
    auditors:
      principal_arn: arn:aws:iam::123456789012:role/auditor
      policy_associations:
        view:
          policy_arn: arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy
          access_scope: {type: cluster}

  energon:domain_name: batcave.example.internal
  energon:argocd_use_sso: true
  energon:okta_issuer: https://example.okta.com/oauth2/default
  energon:okta_client_id: 0oa4example5client6id
  energon:okta_client_secret_name: batcave-prod/argocd/okta
  energon:argocd_group_roles:
    platform-admins: admin
