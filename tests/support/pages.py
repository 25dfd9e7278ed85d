"""Small pages of our own."""

from html import escape

TITLE = "Okonde wins at Lake Sarrin after a late stop"
PARAGRAPHS = (
    "Amara Okonde won the Lake Sarrin Grand Prix for Corvane on Sunday after a late stop for wet tyres.",
    "The rookie finished 4.1 seconds ahead of Nils Lindqvar, who had led the race from the first corner.",
    '"The team called me in at exactly the right moment," Okonde said after the podium ceremony.',
    "The stewards fined the Harrowgate team for releasing a car into traffic in the pit lane.",
    "The championship moves to Kestrel Ridge next month, where the main straight has been resurfaced.",
)


def article(title=TITLE, paragraphs=PARAGRAPHS, head="", after=""):
    body = "".join(f"<p>{escape(paragraph, quote=False)}</p>" for paragraph in paragraphs)
    return (
        f'<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><title>{escape(title)} | Gridline</title>'
        f'<meta property="og:site_name" content="Gridline"><meta property="og:type" content="article">{head}</head>'
        '<body><header><nav><a href="/">Home</a> <a href="/f1">F1</a></nav></header>'
        f"<main><article><h1>{escape(title)}</h1>{body}{after}</article></main></body></html>"
    )


def numbered(number):
    """An article that differs from those of other numbers."""
    return article(f"{TITLE} in round {number}", (*PARAGRAPHS, f"Corvane has now scored {number + 10} points."))


def shell(script='<script src="/app.js"></script>', head=""):
    body = f'<div id="app"></div>{script}'
    return f"<!DOCTYPE html><html><head><title>Gridline</title>{head}</head><body>{body}</body></html>"
