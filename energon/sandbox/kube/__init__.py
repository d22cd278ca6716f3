"""A real Kubernetes API server for each cluster, and the `kubernetes` Pulumi provider."""
