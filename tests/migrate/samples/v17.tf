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
  version = "17.24.0"

  cluster_name    = local.name
  cluster_version = "1.32"
  vpc_id          = "vpc-0123456789abcdef0"
  subnets         = local.subnets
  enable_irsa     = true
  iam_path        = "/platform/"
  tags            = local.tags

  cluster_log_retention_in_days = 30

  node_groups_defaults = { disk_size = 80 }
  node_groups = {
    web = {
      min_capacity     = 2
      max_capacity     = 8
      desired_capacity = 3
      instance_types   = ["m5.large"]
      k8s_labels       = { role = "web" }
      additional_tags  = { Tier = "web" }
    }
  }

  worker_groups = [
    {
      name                 = "batch"
      instance_type        = "c5.xlarge"
      asg_min_size         = 1
      asg_max_size         = 5
      asg_desired_capacity = 2
      kubelet_extra_args   = "--node-labels=role=batch"
      pre_userdata         = "echo before"
      additional_userdata  = "echo after"
    },
  ]

  map_roles = [
    {
      rolearn  = "arn:aws:iam::123456789012:role/operators"
      username = "operators"
      groups   = ["system:masters"]
    },
  ]
}
