"""A strict EKS API. Handlers take and return the JSON of botocore's model."""
