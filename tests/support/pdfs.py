"""Small PDFs of our own."""

import hashlib
import textwrap
import zlib

from cryptography.hazmat.decrepit.ciphers.algorithms import ARC4
from cryptography.hazmat.primitives.ciphers import Cipher

from tests.support.pages import PARAGRAPHS, TITLE

SCAN = "q 595 0 0 842 0 0 cm BI /W 2 /H 2 /BPC 8 /CS /G /F /AHx ID 00ffff00> EI Q\n"
_PADDING = bytes.fromhex("28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a")


def line(text, y, x=72, size=11, font="R"):
    """`y` is measured from the top. The fonts are R (regular) and B (bold)."""
    return f"BT /{font} {size} Tf {x} {842 - y} Td <{text.encode('cp1252').hex()}> Tj ET\n"


def flowed(paragraphs, y=130, x=72, width=70):
    lines = []
    for paragraph in paragraphs:
        for text in textwrap.wrap(paragraph, width):
            lines.append(line(text, y, x))
            y += 14
        y += 10
    return lines


def story(above=""):
    return line(TITLE, 80, size=18, font="B") + above + "".join(flowed(PARAGRAPHS))


def _rc4(key, data):
    return Cipher(ARC4(key), None).encryptor().update(data)


def pdf(*pages, info="", font="Helvetica", letters=None, password=None):
    """`letters` maps characters to others, as a font's table does. A `password` of "" leaves only the owner's."""
    owner = b"o" * 32
    key = hashlib.md5(((password or "").encode() + _PADDING)[:32] + owner + b"\xfc\xff\xff\xff" + b"id").digest()[:5]
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"", f"<<{info}>>".encode()]

    def add(content):
        objects.append(content if isinstance(content, bytes) else content.encode())
        return f"{len(objects)} 0 R"

    def stream(text):
        data = zlib.compress(text.encode())
        if password is not None:
            data = _rc4(hashlib.md5(key + (len(objects) + 1).to_bytes(5, "little")).digest()[:10], data)
        return add(b"<</Length %d/Filter/FlateDecode>>\nstream\n%s\nendstream" % (len(data), data))

    table = ""
    if letters:
        pairs = " ".join(f"<{ord(old):02x}> <{ord(new):04x}>" for old, new in letters.items())
        table = "/ToUnicode " + stream(f"begincmap {len(letters)} beginbfchar {pairs} endbfchar endcmap")
    regular = add(f"<</Type/Font/Subtype/Type1/BaseFont/{font}/Encoding/WinAnsiEncoding{table}>>")
    bold = add("<</Type/Font/Subtype/Type1/BaseFont/Helvetica-Bold/Encoding/WinAnsiEncoding>>")
    shared = f"/Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</R {regular}/B {bold}>>>>"
    kids = [add(f"<<{shared}/Contents {stream(page)}>>") for page in pages]
    objects[1] = f"<</Type/Pages/Count {len(kids)}/Kids[{' '.join(kids)}]>>".encode()
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{owner.hex()}>/U<{_rc4(key, _PADDING).hex()}>>>/ID[(id)(id)]"
    body, places = b"%PDF-1.4\n", b""
    for number, content in enumerate(objects, 1):
        places += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    trailer = f"/Size {len(objects) + 1}/Root 1 0 R/Info 3 0 R{'' if password is None else lock}"
    index = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n{places.decode()}trailer\n<<{trailer}>>\n"
    return body + f"{index}startxref\n{len(body)}\n%%EOF\n".encode()
