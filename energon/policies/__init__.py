"""IAM, key and resource policies, as plain data. ARNs in them may be Outputs."""

UNSCOPED_BECAUSE = {
    "DescribeRegion": "These reads list what exists, so IAM has no resource to hold them to.",
    "ListUnscoped": "IAM offers no resource for these lists.",
    "ReadZonalShift": "It takes no resource. A condition holds it to this cluster.",
    "AttachFirewalls": "The web ACL is the user's, named on an Ingress at run time.",
}
"""Why each statement of a role's policy that has `Resource: "*"` needs it, by Sid."""
