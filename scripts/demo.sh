#!/bin/sh
# The dev stack's whole life. Run it with `make demo`, which puts it in the sandbox.
set -eu
: "${ENERGON_SANDBOX_TOOLS:?this destroys the dev stack, so it runs only in the sandbox}"

step() { printf '\n==> %s\n\n' "$1"; }

step "Create the dev stack"
pulumi up --stack dev --yes --skip-preview --suppress-outputs

step "Its outputs"
pulumi stack output --stack dev | cut -c1-160

step "Karpenter's NodePool, read back from the API server"
pulumi stack output --stack dev kubeconfig > "$KUBECONFIG"
kubectl get nodepool default --output yaml

step "A second preview has no changes"
pulumi preview --stack dev --expect-no-changes --suppress-outputs

step "Destroy it"
pulumi destroy --stack dev --yes --skip-preview --suppress-outputs
