"""Puts the user's scripts and a bootstrap command together, for AL2 and Windows."""

import re

from energon.userdata.boot import PRE, UserDataError


def whole_lines(script: str) -> str:
    """Ends a script with a line break, as a heredoc would."""
    return script and script.removesuffix("\n") + "\n"


def one_script(*sections: str) -> str:
    return "\n".join(whole_lines(each) for each in sections if each)


def refuse_final_exit(pre_script: str) -> None:
    if re.search(r"(^|\n)exit( 0)?\s*\Z", pre_script):
        raise UserDataError(PRE, "ends with exit, so the node would never join. Remove that line.")
