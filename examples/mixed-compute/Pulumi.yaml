name: mixed-compute
description: Managed, self-managed, Windows and Fargate compute in one cluster
runtime:
  name: python
  options:
    virtualenv: ../../.venv
