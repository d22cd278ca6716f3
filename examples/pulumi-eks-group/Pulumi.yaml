name: pulumi-eks-group
description: A node group from pulumi-eks on the cluster
runtime:
  name: python
  options:
    virtualenv: ../../.venv
