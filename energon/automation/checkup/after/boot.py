"""Recognises known failures in an instance's console output.

The output itself is never shown, because a boot script may print a secret.
"""

import re

from energon.automation.checkup.after.joining import Stranded
from energon.automation.checkup.report import Results
from energon.direct.aws import tolerating

_COLOR = re.compile(r"\x1b\[[0-9;]*m")
_USER_DATA = "`energon plan --user-data GROUP` prints the user data."
_REACH_EC2 = "Check that the subnet reaches EC2's API, through NAT, a VPC endpoint or the proxy."
# One failure causes others, so the first row that matches is the cause. systemd shortens names.
FAILURES = [
    (
        r"bootstrap\.sh has been removed",
        "its image is AL2023, but its user data is for Amazon Linux 2",
        "Set ami_type to the image's own operating system.",
    ),
    (
        r"No space left on device",
        "its disk is full",
        "Give the group a larger disk.",
    ),
    (
        r"Timed out retrieving private DNS name",
        "Bottlerocket could not ask EC2 for the instance's name",
        _REACH_EC2,
    ),
    (
        r"Failed to start Bottlerocket userdata",
        "Bottlerocket refused its settings",
        f"Correct the group's own settings. {_USER_DATA}",
    ),
    (
        r"Failed to start .*Nodeadm Config",
        "nodeadm could not read its NodeConfig, or could not ask EC2 about the instance",
        f"Check that ami_type matches the image. {_USER_DATA} {_REACH_EC2}",
    ),
    (
        r"Failed to run module scripts[-_]user|Failed to start cloud-fina",
        "a boot script failed",
        f"Correct the group's own scripts. {_USER_DATA}",
    ),
    (
        r"Failed to start .*(Nodeadm Run|[Kk]ubelet|containerd)",
        "the kubelet or containerd did not start",
        f"Correct the group's kubelet and containerd settings. {_USER_DATA}",
    ),
    (
        r"Kernel panic|emergency mode",
        "the operating system did not boot",
        "Use another image, or an instance type that the image supports.",
    ),
]


def causes_on_the_console(stranded: Stranded) -> Results:
    id_ = stranded.instance["InstanceId"]
    read, answer = stranded.live.aws.client("ec2").get_console_output, None
    # Only a Nitro instance can give its latest output.
    with tolerating("UnsupportedOperation"):
        answer = read(InstanceId=id_, Latest=True)
    output = _COLOR.sub("", (answer or read(InstanceId=id_)).get("Output") or "")
    for pattern, cause, fix in FAILURES:
        if re.search(pattern, output):
            command = f"aws ec2 get-console-output --latest --output text --instance-id {id_}"
            fix += f" To read the output, run `{command} --region {stranded.live.cluster.region}`."
            yield stranded.because(f"Its console output shows that {cause}.", fix)
            return
