"""Windows, which Start-EKSBootstrap.ps1 configures."""

import base64
import re
from dataclasses import replace

from energon.userdata import egress, kubelet, own_template
from energon.userdata.boot import ARGS, POST, PRE, TEMPLATE, Boot, ClusterEndpoint, UserDataError
from energon.userdata.sections import one_script, refuse_final_exit

KUBELET = "-KubeletExtraArgs"
PARAMETERS = {
    name.lower(): name
    for name in (
        KUBELET,
        "-KubeProxyExtraArgs",
        "-APIServerEndpoint",
        "-Base64ClusterCA",
        "-ContainerRuntime",
        "-DNSClusterIP",
        "-ExcludedSnatCIDRs",
        "-ServiceCIDR",
    )
}
_WORD = re.compile(r"""(?:'[^']*'|"[^"]*"|,\s*|[^\s'"])+|(?P<unclosed>['"])""")
_TAG = re.compile(r"</?powershell>", re.IGNORECASE)
_BLOCK = re.compile(r"<powershell>\n?(.*?)</powershell>", re.IGNORECASE | re.DOTALL)


def quoted(text: str) -> str:
    """PowerShell also ends a string at a typographic quote."""
    return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", text) + "'"


def beyond_eks(boot: Boot) -> str | None:
    if setting := boot.first_given(ARGS, POST, "max_pods", "labels", "taints"):
        return setting
    text = own_template.fill(replace(boot, pre_bootstrap_user_data=""))
    return TEMPLATE if "-eksclustername" in text.lower() else None


def parameters_of(boot: Boot) -> dict[str, str]:
    """The parameters for Start-EKSBootstrap.ps1, with their values in PowerShell's syntax."""
    found = list(_WORD.finditer(re.sub(r"`\n", " ", boot.bootstrap_extra_args)))
    if any(each["unclosed"] for each in found):
        raise UserDataError(ARGS, "is not valid PowerShell: a quote is never closed.")
    parameters, for_kubelet = {}, []
    words = (each[0] for each in found)
    for word in words:
        if not (name := PARAMETERS.get(word.lower())):
            raise UserDataError(
                ARGS,
                f"has {word}, which Start-EKSBootstrap.ps1 does not take. Put kubelet flags "
                f"inside {KUBELET} '...'. The script takes {', '.join(PARAMETERS.values())}.",
            )
        value = next(words, None)
        if value is None or value.lower() in PARAMETERS:
            raise UserDataError(ARGS, f"needs a value after {name}.")
        if name == KUBELET:
            inner = value[1:-1] if value[0] in "'\"" else value
            # On Windows a backslash belongs to a path, and is not an escape.
            for_kubelet += kubelet.shell_words(inner.replace("\\", "\\\\"))
        else:
            parameters[name] = value
    if flags := kubelet.merged(boot, kubelet.checked_flags(for_kubelet)):
        parameters[KUBELET] = quoted(" ".join(flags))
    return parameters


def as_arguments(parameters: dict[str, str]) -> str:
    return " ".join(f"{name} {value}" for name, value in parameters.items())


def _command(boot: Boot, cluster: ClusterEndpoint) -> str:
    ours = {
        "-EKSClusterName": cluster.name,
        "-APIServerEndpoint": cluster.url,
        "-Base64ClusterCA": cluster.certificate_authority,
        "-DNSClusterIP": cluster.dns_ip,
        "-ServiceCIDR": cluster.service_cidr,
    }
    parameters = {name: quoted(value) for name, value in ours.items()} | parameters_of(boot)
    script = r'"$env:ProgramFiles\Amazon\EKS\Start-EKSBootstrap.ps1"'
    return f"& {script} {as_arguments(parameters)} *>&1"


def untagged(text: str, setting: str) -> str:
    """Removes the <powershell> tags that Terraform needs around a managed group's script."""
    whole = _BLOCK.fullmatch(text.strip())
    inner = whole[1] if whole else text
    if tag := _TAG.search(inner):
        raise UserDataError(
            setting, f"has {tag[0]}, which would cut the script short. Remove the tag."
        )
    return inner


def _block(script: str) -> str:
    if not script.isascii():
        # Windows PowerShell reads a script file in the machine's code page, not as UTF-8.
        encoded = base64.b64encode(script.encode()).decode()
        text = f"[Text.Encoding]::UTF8.GetString([Convert]::FromBase64String('{encoded}'))"
        script = f". ([ScriptBlock]::Create({text}))\n"
    return f"<powershell>\n{script}</powershell>"


def render(boot: Boot, cluster: ClusterEndpoint) -> str:
    boot = replace(boot, **{key: untagged(getattr(boot, key), key) for key in (PRE, POST, ARGS)})
    first = egress.windows_script(boot.egress)
    if boot.template is not None:
        text = own_template.render_command(
            boot, cluster, as_arguments(parameters_of(boot)), KUBELET
        )
        # EC2Launch also accepts a batch script or its own YAML, which get no tags.
        if _BLOCK.search(text) or re.search(r"<script>|^tasks:", text, re.MULTILINE):
            if first and not _BLOCK.search(text):
                raise UserDataError(
                    TEMPLATE,
                    "has no <powershell> block, which Energon needs in order to apply proxy and "
                    "ca_certificates. Write the template in PowerShell.",
                )
            prefixes = iter([first])
            return _BLOCK.sub(lambda found: _block(next(prefixes, "") + found[1]), text)
        sections = [untagged(text, TEMPLATE)]
    else:
        pre = boot.pre_bootstrap_user_data
        refuse_final_exit(pre.lower())  # PowerShell ignores case.
        command = _command(boot, cluster) if boot.joins_itself else ""
        sections = [pre, command, boot.post_bootstrap_user_data]
    script = one_script(first, *sections)
    return _block(script) + "\n" if script else ""
