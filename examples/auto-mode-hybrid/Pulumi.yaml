name: auto-mode-hybrid
description: Auto Mode, with machines of your own beside it
runtime:
  name: python
  options:
    virtualenv: ../../.venv
