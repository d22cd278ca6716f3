apiVersion: node.eks.aws/v1alpha1
kind: NodeConfig
spec:
  instance:
    localStorage:
      strategy: RAID0
%{ if enable_bootstrap_user_data ~}
  cluster:
    name: ${cluster_name}
    cidr: ${cluster_service_cidr}
    apiServerEndpoint: ${cluster_endpoint}
    certificateAuthority: ${cluster_auth_base64}
%{ endif ~}
