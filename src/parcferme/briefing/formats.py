"""Writes a brief as Markdown, HTML or plain text. Fetched text stays text in each."""

from collections.abc import Callable, Sequence
from html import escape
from itertools import groupby
from urllib.parse import quote

from parcferme.briefing.lines import BadBrief, Line, Link
from parcferme.formats.markdown import as_lines, escaped
from parcferme.formats.text import on_one_line

_MARKDOWN = {"title": "# {}", "heading": "## {}", "warning": "**{}**", "item": "- {}", "quotation": "> {}"}
_PLAIN = {"heading": "\n{}", "item": "• {}"}
# Mail programs drop style sheets, so each element carries its own style.
_HTML = {
    "title": ("h1", "font-size:26px;margin:0 0 8px"),
    "heading": ("h2", "font-size:19px;margin:28px 0 4px"),
    "note": ("p", "margin:4px 0;font-size:14px;color:#555"),
    "warning": ("p", "margin:4px 0;font-size:14px;color:#a11"),
    "item": ("li", "margin:4px 0"),
    "quotation": ("blockquote", "margin:8px 0;padding:0 12px;border-left:3px solid #bbb"),
}
_PAGE = """<!DOCTYPE html>
<html lang="en">
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1"><title>News brief</title></head>
<body style="margin:0;background:#fff;color:#1a1a1a">
<div style="max-width:640px;margin:0 auto;padding:20px;font:16px/1.5 Georgia,serif;overflow-wrap:anywhere">
{}
</div>
</body>
</html>
"""  # noqa: E501


def writer_for(format: str | None) -> Callable[[Sequence[Line]], str]:
    """By a format's name or a file's suffix, in any letter case. Markdown if there is neither."""
    writers = {"markdown": as_markdown, "md": as_markdown, "html": as_html, "htm": as_html, "text": as_text}
    name = str(format or "markdown").strip().lower().removeprefix(".").replace("txt", "text")
    if name not in writers:
        raise BadBrief(f"A brief's format is markdown (.md), html (.html) or text (.txt), not {format!r}.")
    return writers[name]


def as_markdown(lines: Sequence[Line]) -> str:
    blocks = []
    for kind, same in groupby(lines, lambda line: line.kind):
        texts = (as_lines("".join(map(_markdown_part, line.parts))) for line in same)
        if kind == "heading":
            texts = (text[:-1] + "&#35;" if text.endswith("#") else text for text in texts)  # Or it closes the heading.
        blocks.append(("\n" if kind == "item" else "\n\n").join(map(_MARKDOWN.get(kind, "{}").format, texts)))
    return "\n\n".join(blocks) + "\n"


def as_html(lines: Sequence[Line]) -> str:
    """One file that loads nothing."""
    blocks = []
    for kind, same in groupby(lines, lambda line: line.kind):
        tag, style = _HTML[kind]
        texts = ("".join(map(_html_part, line.parts)) for line in same)
        block = "\n".join(f'<{tag} dir="auto" style="{style}">{text}</{tag}>' for text in texts)
        blocks.append(f'<ul style="margin:8px 0;padding:0 22px">\n{block}\n</ul>' if kind == "item" else block)
    return _PAGE.format("\n".join(blocks))


def as_text(lines: Sequence[Line]) -> str:
    """An address is not repeated while its label still stands for it."""
    addresses: dict[str, str] = {}

    def written(part: str | Link) -> str:
        if not (isinstance(part, Link) and part.url) or addresses.get(part.label) == part.url:
            return _label(part)
        addresses[part.label] = part.url
        return f"{_label(part)} {part.url} "  # The space keeps a comma or bracket out of the address.

    texts = (_PLAIN.get(line.kind, "{}").format("".join(map(written, line.parts))) for line in lines)
    return "\n".join(texts) + "\n"


def _markdown_part(part: str | Link) -> str:
    label = escaped(_label(part))
    return f"[{label}]({quote(part.url, safe='%/:?=&#@+,;~!$')})" if isinstance(part, Link) and part.url else label


def _html_part(part: str | Link) -> str:
    label = escape(_label(part), quote=False)
    return f'<a href="{escape(part.url)}">{label}</a>' if isinstance(part, Link) and part.url else label


def _label(part: str | Link) -> str:
    return on_one_line(part if isinstance(part, str) else part.label)
