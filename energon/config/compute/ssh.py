"""SSH to the node groups. Session Manager works without it."""

from typing import Annotated, Any

from pydantic import BeforeValidator

from energon.config.foundation.security_groups import Peers
from energon.config.framework.deferred import Deferred, MaybeOutput
from energon.config.framework.messages import HiddenValueError
from energon.config.framework.model import Model, rule, setting
from energon.config.framework.problems import Problems, advise, refuse
from energon.config.framework.types import Ipv4Cidr, Text


def _importable(key: Any) -> Any:
    from cryptography.hazmat.primitives.serialization import load_ssh_public_key

    if not isinstance(key, str):
        return key
    if "PRIVATE KEY" in key:
        raise HiddenValueError("is a private key. Give the line in its .pub file")
    try:
        if not key.strip().startswith(("ssh-rsa ", "ssh-ed25519 ")):
            raise ValueError
        load_ssh_public_key(key.strip().encode())
    except ValueError:
        raise HiddenValueError("must be the whole line of an ssh-rsa or ssh-ed25519 key") from None
    return key


_PublicKey = Annotated[MaybeOutput, Deferred(Annotated[Text, BeforeValidator(_importable)])]


class Ssh(Model):
    generate_key: bool = setting(
        False, "Creates a key pair, and exports its private key as the secret `ssh_private_key`."
    )
    public_key: _PublicKey | None = setting(None, "Your own public key, in OpenSSH format.")
    cidr_blocks: Peers[Ipv4Cidr] = setting(
        [], "The IPv4 ranges that may reach port 22 on every node."
    )

    @property
    def has_key(self) -> bool:
        return self.generate_key or self.public_key is not None

    @rule
    def _one_key(self) -> Problems:
        if self.generate_key and self.public_key is not None:
            yield refuse("public_key", "cannot be set beside generate_key. Remove one of them.")

    @rule
    def _port_is_not_open_to_all(self) -> Problems:
        if "0.0.0.0/0" in self.cidr_blocks:
            yield advise("cidr_blocks", "opens port 22 to every address. Narrow it.")
