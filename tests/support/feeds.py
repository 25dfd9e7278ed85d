"""Small feeds and sitemaps."""


def item(link, more="", title="A story"):
    return f"<item><title>{title}</title><link>{link}</link>{more}</item>"


def rss(*items):
    head = '<?xml version="1.0" encoding="UTF-8"?>\n<rss version="2.0"><channel><title>The Paper</title>\n'
    return head + "\n".join(items) + "\n</channel></rss>\n"


def atom(*entries, attributes=""):
    body = "".join(f"<entry>{entry}</entry>" for entry in entries)
    return f'<feed xmlns="http://www.w3.org/2005/Atom" {attributes}><title>The Paper</title>{body}</feed>'


def sitemap(*entries, index=False):
    root, name = ("sitemapindex", "sitemap") if index else ("urlset", "url")
    body = "\n".join(f"<{name}>{entry if '<' in entry else f'<loc>{entry}</loc>'}</{name}>" for entry in entries)
    return f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n{body}\n</{root}>'


def content(paragraphs):
    return f"<content:encoded><![CDATA[{''.join(f'<p>{text}</p>' for text in paragraphs)}]]></content:encoded>"
