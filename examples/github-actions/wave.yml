# Previews or updates each stack of a matrix on a runner of its own.
name: Wave

on:
  workflow_call:
    inputs:
      matrix:
        type: string
        required: true
      preview:
        type: boolean
        default: false
      allow:
        type: string
        default: ""

jobs:
  stack:
    name: ${{ matrix.stack }}
    runs-on: ubuntu-latest
    # Each environment has its own role and, if you like, its own reviewers.
    environment: ${{ matrix.stack }}${{ inputs.preview && '-preview' || '' }}
    strategy:
      # Failing fast would kill the updates that are still running.
      fail-fast: false
      max-parallel: 8
      matrix: ${{ fromJSON(inputs.matrix) }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      # With no command, this only installs the CLI.
      - uses: pulumi/actions@v6
      - run: python -m venv .venv && .venv/bin/pip install .
      - uses: aws-actions/configure-aws-credentials@v4
        with:
          role-to-assume: ${{ vars.AWS_ROLE_ARN }}
          aws-region: ${{ vars.AWS_REGION }}
          # An upgrade outlasts the default hour. The role's own limit must allow this.
          role-duration-seconds: 14400
      - name: Roll out
        env:
          STACK: ${{ matrix.stack }}
          MODE: ${{ inputs.preview && '--preview' || '--yes' }}
          ALLOW: ${{ inputs.allow }}
          PULUMI_BACKEND_URL: ${{ vars.PULUMI_BACKEND_URL }}
          PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}
          PULUMI_CONFIG_PASSPHRASE: ${{ secrets.PULUMI_CONFIG_PASSPHRASE }}
        run: |
          flags=("$MODE" --markdown)
          read -ra allowed <<< "$ALLOW"
          for each in "${allowed[@]}"; do
            if [[ $each == "$STACK":* ]]; then flags+=(--allow "$each"); fi
          done
          .venv/bin/energon rollout "$STACK" "${flags[@]}" >> "$GITHUB_STEP_SUMMARY"
