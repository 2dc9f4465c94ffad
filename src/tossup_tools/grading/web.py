"""A web page that needs no other file, runs no script and asks nothing of the network."""

import re
from html import escape

from tossup_tools.grading.folder import TEMPLATES

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src 'self' file: data:"
# A browser may end a line between a formula and the comma, or the "th", that follows it.
_FORMULA_AND_TAIL = re.compile(
    r"\(?<span [^>]*><math>(?:(?!</math>).)*</math></span>[-\w,.;:?!)’]{1,12}"
)


def web_page(title: str, style_sheet: str, html: str, more_style: str = "") -> bytes:
    body = _FORMULA_AND_TAIL.sub(r'<span style="white-space:nowrap">\g<0></span>', html)
    return f"""<!doctype html>
<html lang="en-GB">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{escape(title)}</title>
<style>{(TEMPLATES / style_sheet).read_text("utf-8")}{more_style}</style>
<body><main>{body}</main></body>
</html>
""".encode(errors="replace")
