config:
  aws:region: us-east-1

  energon:env: dev
  energon:cluster_custom_name: batcave-dev
  energon:eks_version: "1.36"
  energon:ami_type: AL2023_x86_64_STANDARD

  energon:domain_name: batcave-dev.example.internal
  energon:argocd_use_sso: true
  energon:okta_issuer: https://example.okta.com/oauth2/default
  energon:okta_client_id: 0oa1example2client3id
  energon:okta_client_secret_name: batcave-dev/argocd/okta
  energon:argocd_group_roles:
    platform-admins: admin
    developers: readonly
