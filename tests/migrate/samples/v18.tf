provider "aws" {
  region = "us-east-1"
}

variable "team" {
  default = "payments"
}

locals {
  name    = "${var.team}-eks"
  subnets = ["subnet-0123456789abcdef1", "subnet-0123456789abcdef2"]
  tags    = { Team = var.team, CostCenter = 4100 }
}

module "eks" {
  source  = "terraform-aws-modules/eks/aws"
  version = "~> 18.31"

  cluster_name    = local.name
  cluster_version = "1.32"
  vpc_id     = "vpc-0123456789abcdef0"
  subnet_ids = local.subnets

  cluster_endpoint_private_access = true
  cluster_addons = {
    coredns = { resolve_conflicts = "OVERWRITE" }
    vpc-cni = {}
  }

  eks_managed_node_group_defaults = { instance_types = ["m6i.large"] }
  eks_managed_node_groups = {
    general = { min_size = 2, max_size = 6, desired_size = 2, create_security_group = false }
    secure = {
      platform             = "bottlerocket"
      ami_type             = "BOTTLEROCKET_x86_64"
      bootstrap_extra_args = <<-EOT
        [settings.kernel]
        lockdown = "integrity"
      EOT
    }
  }

  manage_aws_auth_configmap = true
  aws_auth_users = [
    { userarn = "arn:aws:iam::123456789012:user/ci", username = "ci", groups = ["deployers"] },
  ]
  tags = merge(local.tags, { Managed = "terraform" })
}
