"""Puts data into every store of a live stack, as workloads would, and checks that it is whole."""

import json
import re
import time
from pathlib import Path

from energon.sandbox.kube.api import reference

APPLICATIONS = "/apis/argoproj.io/v1alpha1/namespaces/argocd/applications"
CASCADE = "resources-finalizer.argocd.argoproj.io"
TEN_DAYS = 10 * 24 * 3600


def entries_asked_for(printed):
    """The entries of allow_data_loss that a refusal tells the user to add, or None."""
    line = re.search(r"energon:allow_data_loss: \[(.*)\]", printed)
    return line and line[1].split(", ")


class StoredData:
    """`checks` has, for each entry of allow_data_loss, functions that fail if its data is hurt."""

    def __init__(self, stack):
        self.stack = stack
        self.clients = {name: stack.client(name) for name in ("s3", "efs", "logs", "kms", "ec2")}
        self.filled = set()
        self.fill()

    def fill(self):
        self.checks = {}
        fillers = {
            "Bucket": ("buckets", self._bucket),
            "FileSystem": ("efs", self._file_system),
            "LogGroup": ("logs", self._log_group),
            "Key": ("volumes", self._volume),
        }
        resources = self.stack.resources()
        for resource in resources:
            kind, outputs = resource["type"].rpartition(":")[2], resource.get("outputs")
            is_wanted = kind != "Key" or resource["urn"].endswith("/ebs")
            if kind in fillers and resource.get("custom") and is_wanted:
                entry, filler = fillers[kind]
                self.checks.setdefault(entry, []).append(filler(resource["id"], outputs))
            if resource["urn"].endswith("kubernetes::main-kubernetes/platform"):
                Path(self.stack.sandbox.env["KUBECONFIG"]).write_text(outputs["kubeconfig"])
            if ":Teams$kubernetes:core/v1:Namespace" in resource["urn"]:
                name = outputs["metadata"]["name"]
                self.checks[f"teams.{name}"] = [self._namespace(name)]
        self.applications = None
        if any(resource["type"].endswith(":Application") for resource in resources):
            self.applications = json.loads(self._kubernetes(APPLICATIONS))

    def assert_whole(self, but=()):
        for entry, checks in self.checks.items():
            for check in checks if entry not in but else ():
                check()
        # `volumes` is asked for when the whole cluster goes.
        if self.applications and "volumes" not in but:
            self._assert_workloads_stay({e.removeprefix("argocd_applications.") for e in but})

    def _kubernetes(self, path):
        return self.stack.run("kubectl", "get", "--raw", path).stdout

    def _assert_workloads_stay(self, given_up):
        """Argo CD deletes the workloads of an application that is deleted with its finalizer."""
        since = self.applications["metadata"]["resourceVersion"]
        history = self._kubernetes(
            f"{APPLICATIONS}?watch=1&resourceVersion={since}&timeoutSeconds=1"
        )
        for event in map(json.loads, history.splitlines()):
            metadata = event["object"]["metadata"]
            is_cascading = "deletionTimestamp" in metadata and CASCADE in metadata["finalizers"]
            assert not is_cascading or metadata["name"] in given_up

        def places(listing, but=()):
            specs = [e["spec"] for e in listing["items"] if e["metadata"]["name"] not in but]
            return {(spec["source"]["path"], spec["destination"]["namespace"]) for spec in specs}

        now = json.loads(self._kubernetes(APPLICATIONS))
        assert places(self.applications, given_up) <= places(now)

    def _assert_usable(self, key_arn):
        if key_arn:
            assert self.clients["kms"].describe_key(KeyId=key_arn)["KeyMetadata"]["Enabled"]

    def _bucket(self, name, outputs):
        s3 = self.clients["s3"]
        s3.put_object(Bucket=name, Key="ledger", Body=b"42")

        def check():
            assert s3.get_object(Bucket=name, Key="ledger")["Body"].read() == b"42"
            assert s3.get_bucket_policy(Bucket=name)["Policy"]
            assert s3.get_bucket_versioning(Bucket=name)["Status"] == "Enabled"
            blocks = s3.get_public_access_block(Bucket=name)["PublicAccessBlockConfiguration"]
            assert all(blocks.values())
            (rule,) = s3.get_bucket_encryption(Bucket=name)["ServerSideEncryptionConfiguration"][
                "Rules"
            ]
            self._assert_usable(rule["ApplyServerSideEncryptionByDefault"].get("KMSMasterKeyID"))

        return check

    def _file_system(self, id_, outputs):
        efs = self.clients["efs"]
        if not efs.describe_access_points(FileSystemId=id_)["AccessPoints"]:
            efs.create_access_point(FileSystemId=id_, ClientToken=id_)

        def check():
            (described,) = efs.describe_file_systems(FileSystemId=id_)["FileSystems"]
            self._assert_usable(described.get("KmsKeyId"))

        return check

    def _log_group(self, name, outputs):
        logs, stream = self.clients["logs"], {"logGroupName": name, "logStreamName": "audit"}
        if not logs.describe_log_streams(logGroupName=name)["logStreams"]:
            logs.create_log_stream(**stream)
            event = {"timestamp": int((time.time() - TEN_DAYS) * 1000), "message": "who did what"}
            logs.put_log_events(**stream, logEvents=[event])
        kept_days = outputs.get("retentionInDays")

        def check():
            assert [each["message"] for each in logs.get_log_events(**stream)["events"]]
            (group,) = logs.describe_log_groups(logGroupNamePrefix=name)["logGroups"]
            # CloudWatch expires events later, by this setting.
            days = group.get("retentionInDays")
            assert not days or days == kept_days or days * 24 * 3600 > TEN_DAYS
            self._assert_usable(outputs.get("kmsKeyId"))

        return check

    def _namespace(self, name):
        size = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
        claim = reference("v1", "PersistentVolumeClaim", "ledger", name) | {"spec": size}
        file = self.stack.sandbox.root / "claim.json"
        file.write_text(json.dumps(claim))
        uid = self.stack.kubectl("apply", "--validate=false", "--filename", file)["metadata"]["uid"]

        def check():
            live = self._kubernetes(f"/api/v1/namespaces/{name}/persistentvolumeclaims/ledger")
            assert json.loads(live)["metadata"]["uid"] == uid

        return check

    def _volume(self, id_, outputs):
        if id_ not in self.filled:
            self.filled.add(id_)
            claim = {"Key": "kubernetes.io/created-for/pvc/name", "Value": "ledger"}
            self.clients["ec2"].create_volume(
                AvailabilityZone="us-east-1a",
                Size=1,
                Encrypted=True,
                KmsKeyId=outputs["arn"],
                TagSpecifications=[{"ResourceType": "volume", "Tags": [claim]}],
            )
        return lambda: self._assert_usable(outputs["arn"])
