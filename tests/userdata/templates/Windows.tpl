<powershell>
${pre_bootstrap_user_data ~}
%{ if enable_bootstrap_user_data ~}
Set-Location "$env:ProgramFiles\Amazon\EKS"
.\Start-EKSBootstrap.ps1 -EKSClusterName ${cluster_name} ${bootstrap_extra_args}
${post_bootstrap_user_data ~}
%{ endif ~}
</powershell>
