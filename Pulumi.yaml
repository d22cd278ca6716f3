name: energon
description: A production EKS platform from one stack config
runtime:
  name: python
  options:
    virtualenv: .venv
config:
  # Shared by every stack. A stack's own file wins.
  energon:ado: batcave
  energon:program_office: batman
