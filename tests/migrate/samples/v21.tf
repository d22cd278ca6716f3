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
  version = "~> 21.0"

  name               = local.name
  kubernetes_version = "1.36"
  vpc_id     = "vpc-0123456789abcdef0"
  subnet_ids = local.subnets

  create_node_security_group = false
  compute_config = {
    enabled    = true
    node_pools = ["system"]
  }
  remote_network_config = {
    remote_node_networks = { cidrs = [cidrsubnet("172.16.0.0/16", 2, 0)] }
    remote_pod_networks  = { cidrs = [cidrsubnet("172.16.0.0/16", 2, 1)] }
  }
  access_entries = {
    hybrid = {
      principal_arn = module.hybrid.arn
      type          = "HYBRID_LINUX"
    }
  }
}

module "hybrid" {
  source  = "terraform-aws-modules/eks/aws//modules/hybrid-node-role"
  version = "~> 21.0"

  tags = local.tags
}
