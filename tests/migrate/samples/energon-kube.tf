module "cluster" {
  source = "git::https://example.com/platform/Energon-Kube.git?ref=3.0.0"

  ado                 = "batcave"
  env                 = "impl"
  program_office      = "batman"
  cluster_custom_name = "batcave-impl"
  domain_name         = "batcave-impl.example.internal"
  eks_version         = 1.32
  gold_image_date     = "2026-11"

  efs_directory_permissions = "0750"
  eks_main_nodes_max_size   = 9
  node_labels               = { tier = "system" }
  node_pre_bootstrap_script = <<-EOT
    echo "starting $${HOSTNAME}"
  EOT

  eks_access_entries = {
    auditors = {
      principal_arn = "arn:aws:iam::123456789012:role/auditor"
      type          = "STANDARD"
      policy_associations = {
        view = {
          policy_arn   = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy"
          access_scope = { all = { type = "cluster" } }
        }
      }
    }
  }
}
