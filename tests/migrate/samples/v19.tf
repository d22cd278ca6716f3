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
  version = "19.21.0"

  cluster_name    = local.name
  cluster_version = "1.32"
  vpc_id     = "vpc-0123456789abcdef0"
  subnet_ids = local.subnets

  cluster_service_ipv4_cidr = cidrsubnet("172.16.0.0/12", 4, 5)
  cluster_addons = {
    vpc-cni = {
      before_compute       = true
      configuration_values = jsonencode({ env = { ENABLE_PREFIX_DELEGATION = "true" } })
    }
  }

  self_managed_node_groups = {
    spot = {
      max_size                   = 10
      use_mixed_instances_policy = true
      mixed_instances_policy = {
        instances_distribution = { on_demand_percentage_above_base_capacity = 0 }
        override               = [for type in ["m5.large", "m6i.large"] : { instance_type = type }]
      }
    }
  }

  fargate_profiles = {
    jobs = { selectors = [{ namespace = "jobs" }] }
  }
}
