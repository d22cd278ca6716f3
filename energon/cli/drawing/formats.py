"""The kinds of file that a plan can be drawn in."""

from energon.cli.drawing.mermaid import as_markdown, as_mermaid
from energon.cli.drawing.svg import as_svg

BY_EXTENSION = {".svg": as_svg, ".mmd": as_mermaid, ".md": as_markdown}
