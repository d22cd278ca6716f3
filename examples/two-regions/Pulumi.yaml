name: two-regions
description: Two clusters in two regions, each with a provider of its own
runtime:
  name: python
  options:
    virtualenv: ../../.venv
