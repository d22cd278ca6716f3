[settings]
motd = "A node of ${cluster_name}"
%{ if enable_bootstrap_user_data ~}
[settings.kubernetes]
cluster-dns-ip = ${cluster_dns_ips}
%{ endif ~}
${bootstrap_extra_args}
