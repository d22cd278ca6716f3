name: workload
description: A deployment of your own on the cluster
runtime:
  name: python
  options:
    virtualenv: ../../.venv
