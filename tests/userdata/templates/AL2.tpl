#!/bin/bash
set -eu
${pre_bootstrap_user_data ~}
%{ if enable_bootstrap_user_data ~}
/etc/eks/bootstrap.sh ${cluster_name} ${bootstrap_extra_args} \
  --apiserver-endpoint ${cluster_endpoint} --b64-cluster-ca ${cluster_auth_base64} \
  --ip-family ${cluster_ip_family}
${post_bootstrap_user_data ~}
%{ endif ~}
echo "done on $${HOSTNAME}"
