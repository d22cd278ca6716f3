"""One loopback server that is AWS: our own strict EKS API, and moto for everything else."""
