name: workloads
runtime:
  name: python
  options:
    virtualenv: .venv
