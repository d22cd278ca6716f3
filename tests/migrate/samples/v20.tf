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
  version = "~> 20.37"

  cluster_name    = local.name
  cluster_version = "1.34"
  vpc_id     = "vpc-0123456789abcdef0"
  subnet_ids = local.subnets

  enable_cluster_creator_admin_permissions = true
  cluster_addons = {
    coredns                = {}
    eks-pod-identity-agent = {}
  }

  eks_managed_node_groups = {
    system = {
      ami_type       = "AL2023_x86_64_STANDARD"
      instance_types = ["m6i.large"]
      min_size       = 2
      max_size       = 3
      desired_size   = 2
      taints = {
        addons = { key = "CriticalAddonsOnly", value = "true", effect = "NO_SCHEDULE" }
      }
    }
  }
  tags = local.tags
}

module "karpenter" {
  source  = "terraform-aws-modules/eks/aws//modules/karpenter"
  version = "~> 20.37"

  cluster_name          = module.eks.cluster_name
  enable_v1_permissions = true
  enable_pod_identity   = true
}
