"""Whether Okta's discovery document is there, and names the issuer that the config gives."""

import json
from collections.abc import Iterator

from energon.automation.checkup.before.update import Update
from energon.automation.checkup.before.web import NoAnswer, NotAsked, fetch
from energon.automation.checkup.report import Finding, NotRun, Passed, Result, Results
from energon.config.platform.argocd_values.sign_in import OIDC, oidc_settings
from energon.masking import at, is_masked
from energon.resource_types import HELM_RELEASE, IDENTITY_PROVIDER, SECRET

_EXAMPLE = "such as https://example.okta.com or https://example.okta.com/oauth2/default"


def check_issuers(update: Update) -> Results:
    for key, issuer in _issuers(update):
        # Argo CD reads a value that starts with $ from a Secret.
        is_hidden = is_masked(issuer) or issuer.startswith("$")
        url = update.facts.setting(key) if is_hidden else issuer
        if url is None:
            yield NotRun(f"{key} is secret, or is not known yet.")
        else:
            yield _check(key, url, is_hidden)


def _issuers(update: Update) -> Iterator[tuple[str, str]]:
    for step in update.kept(IDENTITY_PROVIDER):
        yield "the issuer_url of identity_providers", at(step.new, "oidc", "issuerUrl")
    for step in update.kept(HELM_RELEASE):
        text = at(step.new, "values", *OIDC) if step.new.get("name") == "argocd" else None
        if is_masked(text):
            if update.facts.setting("okta_issuer"):
                yield "okta_issuer", SECRET
        elif issuer := (oidc_settings(text) or {}).get("issuer"):
            yield "okta_issuer", str(issuer)


def _check(key: str, issuer: str, is_hidden: bool) -> Result:
    shown = key if is_hidden else issuer
    problem = f"Nobody could sign in through {shown}."
    try:
        answer = fetch(f"{issuer.rstrip('/')}/.well-known/openid-configuration")
        named = json.loads(answer.body)["issuer"] if answer.status == 200 else None
    except NotAsked as reason:
        return NotRun(f"{shown}: {reason}.")
    except NoAnswer as reason:
        # A certificate's error names the host.
        cause = f"This machine cannot reach it{'' if is_hidden else f': {reason}'}."
        fix = (
            f"Check the host name in {key}, and HTTPS_PROXY and SSL_CERT_FILE if you have a proxy."
        )
        return Finding(f"Sign-in through {shown} may not work.", cause, fix)
    except (ValueError, LookupError, TypeError):
        named = None
    if named is None:
        cause = "It has no discovery document at /.well-known/openid-configuration."
        return Finding(problem, cause, f"Set {key} to the issuer that Okta shows, {_EXAMPLE}.")
    if named != issuer:
        cause = (
            f"Its discovery document names {'another issuer' if is_hidden else ascii(named)}, "
            "and a token counts only if the two are the same to the letter."
        )
        return Finding(problem, cause, f"Set {key} to the issuer in that document.")
    return Passed(shown)
