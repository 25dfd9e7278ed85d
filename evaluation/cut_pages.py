"""Real pages with their stories cut out. The corpus has few briefs, and no page whose story failed to load."""

from collections.abc import Iterator
from random import Random

from parcferme.analyse.parse.page import Page
from parcferme.analyse.parse.verdict.view import MIN_PROSE_CHARS, View

MAX_BRIEF_PARAGRAPHS = 4


def cut_pages(view: View, random: Random, mark: str = "") -> Iterator[tuple[Page, list[str]]]:
    """The page with its opening alone, then with no story; each with the paragraphs that are left.

    `mark` is put where each cut begins. Spoils `view`.
    """
    story = [view.blocks[at] for at in view.chosen]
    prose = [at for at, block in enumerate(story) if len(block.text) >= 2 * MIN_PROSE_CHARS]
    # Paragraphs that share an element cannot be taken out one by one.
    if len(prose) <= MAX_BRIEF_PARAGRAPHS or len({block.node.mem_id for block in story}) < len(story):
        return
    for kept in (prose[random.randrange(MAX_BRIEF_PARAGRAPHS)] + 1, 0):
        if mark:
            story[kept].node.insert_before(mark)
        while len(story) > kept:
            story.pop().node.remove()
        yield Page(view.page.tree.html or "", view.page.url), [block.text for block in story]
