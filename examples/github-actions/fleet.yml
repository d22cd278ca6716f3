# Copy this file and wave.yml into .github/workflows/.
name: Fleet

on:
  pull_request:
  push:
    branches: [main]
  workflow_dispatch:
    inputs:
      allow:
        description: Clusters and data stores that may be lost, as STACK:NAME with spaces between
        type: string

permissions:
  contents: read
  id-token: write

# One rollout at a time. A cancelled job would leave its stack locked.
concurrency:
  group: fleet-${{ github.ref }}
  cancel-in-progress: false

jobs:
  list:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    outputs:
      stacks: ${{ steps.list.outputs.stacks }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install .
      # Each wave here needs a job below.
      - id: list
        run: |
          stacks=$(energon rollout dev impl,perf prod --matrix)
          echo "stacks=$stacks" >> "$GITHUB_OUTPUT"

  preview:
    needs: list
    uses: ./.github/workflows/wave.yml
    secrets: inherit
    with:
      matrix: ${{ toJSON(fromJSON(needs.list.outputs.stacks).all) }}
      allow: ${{ inputs.allow }}
      preview: true

  first:
    if: github.ref == 'refs/heads/main'
    needs: [list, preview]
    uses: ./.github/workflows/wave.yml
    secrets: inherit
    with:
      matrix: ${{ toJSON(fromJSON(needs.list.outputs.stacks).waves[0]) }}
      allow: ${{ inputs.allow }}

  second:
    needs: [list, first]
    uses: ./.github/workflows/wave.yml
    secrets: inherit
    with:
      matrix: ${{ toJSON(fromJSON(needs.list.outputs.stacks).waves[1]) }}
      allow: ${{ inputs.allow }}

  third:
    needs: [list, second]
    uses: ./.github/workflows/wave.yml
    secrets: inherit
    with:
      matrix: ${{ toJSON(fromJSON(needs.list.outputs.stacks).waves[2]) }}
      allow: ${{ inputs.allow }}
