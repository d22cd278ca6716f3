"""IAM, key and resource policies, as plain data. ARNs in them may be Outputs."""
