"""The credentials of a repository: passwords and private keys, which must be secrets."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator

from energon.config.framework.deferred import Deferred, MaybeOutput
from energon.config.framework.documents import STAND_IN
from energon.config.framework.messages import Concealed, HiddenValueError
from energon.config.framework.types import Script, Text

IN_PLAIN_TEXT = (
    "is in plain text. Set it with `pulumi config set --secret --path`, or store it in Secrets "
    "Manager and set secret_name instead"
)

_PEM = re.compile(r"-----BEGIN ([A-Z ]*)PRIVATE KEY-----\n(.+)\n-----END \1PRIVATE KEY-----", re.S)
# The start of an OpenSSH key whose cipher is "none", in base64.
_WITHOUT_PASSPHRASE = "b3BlbnNzaC1rZXktdjEAAAAABG5vbmU"


def _only_from_a_secret(value: Any) -> Any:
    """Text from a Pulumi secret or Secrets Manager arrives concealed. Other text was typed."""
    if isinstance(value, str | int | float) and not isinstance(value, Concealed):
        raise HiddenValueError(IN_PLAIN_TEXT)
    return value


def _private_key(text: str, is_for_github: bool = False) -> str:
    # A pasted key may have gained an indent, spaces at its lines' ends or empty lines.
    text = "\n".join(filter(None, map(str.strip, text.splitlines())))
    if text.startswith(STAND_IN):
        return Concealed(text)
    if not (key := _PEM.fullmatch(text)):
        raise HiddenValueError("must be a whole private key in PEM format, with its line breaks")
    kind, body = key[1].strip(), key[2]
    is_locked = kind == "OPENSSH" and not body.startswith(_WITHOUT_PASSPHRASE)
    if is_locked or kind == "ENCRYPTED" or "Proc-Type: 4,ENCRYPTED" in body:
        raise HiddenValueError("has a passphrase, which Argo CD cannot enter. Use a key with none")
    if is_for_github and kind not in ("RSA", ""):
        raise HiddenValueError("must be the RSA key that GitHub made for the app")
    # OpenSSH refuses a key whose last line has no end.
    return Concealed(text + "\n")


def _github_key(text: str) -> str:
    return _private_key(text, is_for_github=True)


CHECKED: dict[str, Any] = {
    "password": Annotated[Text, AfterValidator(Concealed)],
    "ssh_private_key": Annotated[Script, AfterValidator(_private_key)],
    "github_app_private_key": Annotated[Script, AfterValidator(_github_key)],
}
"""Each key that holds a credential, and the type that checks its text."""

_FROM_A_SECRET = BeforeValidator(_only_from_a_secret)
Password = Annotated[MaybeOutput, Deferred(CHECKED["password"]), _FROM_A_SECRET]
SshKey = Annotated[MaybeOutput, Deferred(CHECKED["ssh_private_key"]), _FROM_A_SECRET]
GitHubKey = Annotated[MaybeOutput, Deferred(CHECKED["github_app_private_key"]), _FROM_A_SECRET]
