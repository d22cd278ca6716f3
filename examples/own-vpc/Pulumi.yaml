name: own-vpc
description: A cluster in a VPC that the same program makes
runtime:
  name: python
  options:
    virtualenv: ../../.venv
