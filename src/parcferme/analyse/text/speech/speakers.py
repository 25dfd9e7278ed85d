"""Follows who is speaking through an article, and gives a name only where the model is sure of it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from parcferme.analyse.text.lexicon import Lexicon
from parcferme.analyse.text.speech.candidates import Candidates, Use, stems
from parcferme.analyse.text.speech.clauses import QUOTED
from parcferme.analyse.text.speech.model import MIN_SPEAKER_PROBABILITY, SpeechModel, speech_model
from parcferme.analyse.text.speech.names import is_title
from parcferme.analyse.text.speech.phrases import Phrase, PhraseReader
from parcferme.analyse.text.speech.quotes import Stretch
from parcferme.analyse.text.speech.second_hand import SecondHand
from parcferme.analyse.text.tokens import WORD, fold_case
from parcferme.model.evidence import Entity, EntityKind, Span

SURE_SPEECH_PROBABILITY = 0.8
"""Below it, the doubt whether anybody speaks lowers the speaker's probability."""
_FAMILIES = {"pronoun": "anaphor", "omitted": "anaphor", "alone": "anaphor", "description": "noun", "unread": "noun"}
"""Forms that share weights."""
_DISTANCES = (2, 12, 30, 70)
"""Characters between a name and the verb of speech: the upper ends of the sizes that the model tells apart."""


@dataclass(frozen=True, slots=True)
class Speaker:
    text: str
    named: bool
    """False for a description: "the company"."""
    is_pronoun: bool = False
    """The text does not show whom its "she" means."""
    kind: EntityKind | None = None
    """That of the entity whose name `text` is. None in a language whose entities are not found."""


class Speakers:
    """Keeps track of who spoke last. Give it an article's stretches in order."""

    def __init__(
        self, text: str, lexicon: Lexicon, entities: Sequence[Entity], model: SpeechModel | None = None
    ) -> None:
        self.model = model or speech_model()
        self._text, self._lexicon = text, lexicon
        self._candidates = Candidates(text, lexicon, entities)
        self._phrases = PhraseReader(text, lexicon, self._candidates)
        self._last: Speaker | None = None
        self._guess: str | None = None
        """The likeliest last speaker, even if too unsure to be named."""
        self._last_stretch = self._last_paragraph = -9
        self._last_person: str | None = None
        self._stranger = -9
        """The last stretch that opened with somebody unnamed, such as "His father"."""
        self._turns: Counter[str] = Counter()
        self._genders: dict[str, str | None] = {}

    def narrate(self, stretch: Stretch) -> None:
        """Takes note of a stretch in which nobody speaks."""
        uses = self._candidates.uses(stretch, with_places=False)
        self._candidates.note(stretch, uses)
        first, _, rest = stretch.own_words[:50].partition(" ")
        if (
            first.lower() in self._lexicon.determiners
            and any(is_title(word, self._lexicon) for word in WORD.findall(rest)[:2])
            and not any(use.role == "subject" for use in uses)
        ):
            self._stranger = self._candidates.stretch

    def labelled(self, label: str) -> Speaker:
        """The speaker of an interview's answer."""
        name = self._phrases.name_of_label(label)
        return Speaker(name or label, named=name is not None)

    def subject(self, stretch: Stretch) -> Speaker | None:
        """The holder of a view, as written."""
        span = stretch.clause.speaker if stretch.clause else None
        return Speaker(self._text[slice(*span)], named=False) if span else None

    def second_hand(self, stretch: Stretch) -> SecondHand | None:
        """None if the stretch has no verb of speech, or the language has no lists to tell by."""
        clause = stretch.clause
        if clause is None or clause.kind == "signature" or not self._lexicon.cue_words:
            return None
        return SecondHand(stretch, clause, self._lexicon, self._candidates)

    def resolve(self, stretch: Stretch, turn: Span, speech_probability: float, *, is_alleged: bool) -> Speaker | None:
        """The speaker of a turn, of which `stretch` is the part that says who speaks. Alleged speech has none."""
        candidates, clause = self._candidates, stretch.clause
        uses = candidates.uses(stretch, clause.speaker[1] if clause and clause.speaker else 0)
        phrase = self._phrases.read(stretch, uses)
        if phrase.is_sure:
            best, probability = phrase.name, 1.0
        else:
            forms = (phrase.form, _FAMILIES[phrase.form]) if phrase.form in _FAMILIES else (phrase.form,)
            best, probability = self.model.likeliest(self._options(stretch, phrase, uses), forms, turn)
            probability *= min(speech_probability / SURE_SPEECH_PROBABILITY, 1)
        if is_alleged:
            best = speaker = None
        elif best and probability >= MIN_SPEAKER_PROBABILITY and not self._is_ambiguous(best, phrase, uses):
            speaker = Speaker(best, named=True)
            self._turns[best] += 1
            if gender := self._gender_of(phrase):
                self._genders[best] = gender
        else:
            speaker = self._unnamed(phrase)
            is_new = not self._lexicon.indefinite.isdisjoint(phrase.words[:1]) and self._lexicon.documents.isdisjoint(
                phrase.words
            )
            if phrase.description and best is None and (is_new or self._is_somebody(phrase)):
                self._stranger = candidates.stretch + 1
        if best and candidates.kind(best) in ("person", "untagged"):
            self._last_person = best
        candidates.note(stretch, uses)
        self._last, self._guess = speaker, best
        self._last_stretch, self._last_paragraph = candidates.stretch, stretch.paragraph
        return speaker

    def _unnamed(self, phrase: Phrase) -> Speaker | None:
        last = self._last
        if phrase.description:
            return Speaker(phrase.description, named=False)
        if last and not last.named and not last.is_pronoun and self._last_stretch == self._candidates.stretch:
            words = last.text.split()
            is_somebody = any(
                is_title(word, self._lexicon) for word in (words[-1:] if self._lexicon.verb_last else words[:3])
            )
            if phrase.form == "alone" or (phrase.form == "pronoun" and is_somebody):
                return last
        is_pronoun = phrase.form in ("pronoun", "thing") and len(phrase.words) == 1 and phrase.text
        return Speaker(phrase.text, named=False, is_pronoun=True) if is_pronoun else None

    def _options(self, stretch: Stretch, phrase: Phrase, uses: Sequence[Use]) -> dict[str | None, list[str]]:
        candidates = self._candidates
        looks_back = self._may_look_back(stretch, phrase, uses)
        recent = candidates.recent() if looks_back else []
        earlier = (self._guess, self._last_person) if looks_back else ()
        gender = self._gender_of(phrase)
        offered = filter(None, (phrase.name, *(use.name for use in uses), *earlier, *recent))
        barred = self._barred(stretch, phrase, uses, looks_back=looks_back) - {phrase.name}
        is_somebody = self._is_somebody(phrase)
        names = [
            name
            for name in dict.fromkeys(offered)
            if name not in barred
            and not (gender and self._gender(name) not in (None, gender))
            and not (
                (is_somebody or phrase.form == "pronoun")
                and candidates.kind(name) not in ("person", "untagged", "other")
            )
        ]
        people = [name for name in recent if name in names and name in candidates.people]
        wanted = (
            stems(phrase.words[:4], self._lexicon)
            if phrase.form in ("description", "unread", "lead-in")
            else frozenset()
        )
        options: dict[str | None, list[str]] = {None: list(self._nobody_features(stretch, phrase, uses))}
        for name in names:
            kind = candidates.kind(name)
            options[name] = [kind, *self._place_features(name, stretch, phrase, uses)]
            if looks_back:
                options[name] += self._history_features(name, stretch, people)
            if gender and self._gender(name):
                options[name].append("gender agrees")
            if wanted:
                fits = not wanted.isdisjoint(candidates.description(name))
                options[name] += [f"fits={fits}", f"{kind} fits={fits}", f"{kind} titled={is_somebody}"]
                options[name] += [
                    f"{kind} as {word}"
                    for word in phrase.words[:3]
                    if word in self._lexicon.sources or word in self._lexicon.organisations
                ]
        return options

    def _barred(self, stretch: Stretch, phrase: Phrase, uses: Sequence[Use], *, looks_back: bool) -> set[str]:
        """Whom the stretch mentions in a place that rules them out."""
        start, end = phrase.span
        if phrase.form == "pronoun":  # In "he called Ruiz a liar", he is not Ruiz.
            before = {use.name for use in uses if use.start < start}
            return {use.name for use in uses if use.start >= end and use.role in ("object", "oblique")} - before
        if phrase.form == "lead-in":
            return set()
        lexicon = self._lexicon
        inside = [use for use in uses if start <= use.start < end]
        is_source = stretch.clause is not None and stretch.clause.kind == "source"
        is_document = not lexicon.documents.isdisjoint(phrase.words)
        barred = set()
        for use in inside:
            if self._is_somebody(phrase):  # "a spokesman for Ruiz", "Ruiz's lawyer"
                is_barred = use.role in ("owner", "oblique")
            elif use.kind == "person":  # "the Ruiz campaign", "a show hosted by Ruiz"
                is_barred = not is_source and use.role in ("owner", "oblique")
            else:  # "some members of Congress"
                is_barred = not is_document and not lexicon.indefinite.isdisjoint(phrase.words[:1])
            if is_barred:
                barred.add(use.name)
        if phrase.form == "name" or (phrase.description and not looks_back):
            possible = {use.name for use in uses if use in inside or (use.start < start and use.role == "subject")}
            barred |= {use.name for use in uses} - possible
        return barred

    def _may_look_back(self, stretch: Stretch, phrase: Phrase, uses: Sequence[Use]) -> bool:
        """Whether the speaker may be somebody from an earlier sentence."""
        lexicon = self._lexicon
        if phrase.form == "alone":  # Without a stop it is a heading or a pull quote, which may be anybody's.
            return stretch.left_open or not self._text[stretch.start : stretch.end].rstrip("” ")[-1:].isalnum()
        if phrase.form == "uncued":
            goes_on = stretch.paragraph == self._last_paragraph and self._candidates.stretch == self._last_stretch
            return goes_on or stretch.own_words.startswith(QUOTED)
        if phrase.form == "omitted":
            return lexicon.omits_subjects or not lexicon.covered
        if phrase.form not in ("description", "unread"):
            return phrase.form != "name"
        words = WORD.findall(fold_case(phrase.description or phrase.text))
        if not lexicon.indefinite.isdisjoint(words[:1]):
            return False
        if any(phrase.span[0] <= use.start < phrase.span[1] and use.kind == "person" for use in uses):
            return False
        return lexicon.verb_last or not lexicon.function_words.isdisjoint(words[:1])

    def _nobody_features(self, stretch: Stretch, phrase: Phrase, uses: Sequence[Use]) -> Iterator[str]:
        lexicon, now = self._lexicon, self._candidates.stretch
        yield "nobody"
        yield f"nobody cue={stretch.clause.kind if stretch.clause else None}"
        yield f"nobody last={'guessed' if self._guess else 'unnamed'} gap={min(now - self._last_stretch, 3)}"
        if now - self._stranger <= 1 and self._stranger > self._last_stretch:
            yield "nobody stranger"
        if phrase.words and phrase.words[0] in lexicon.function_words:
            yield f"nobody opens={phrase.words[0]}"
        if phrase.description and phrase.description.endswith(("s", *lexicon.plural_endings)):
            yield "nobody plural"
        if phrase.text and not any(map(str.isupper, phrase.text[1:])):
            yield "nobody lower case"
        if phrase.form == "uncued":
            size = max(end - start for start, end in stretch.said)
            yield f"nobody size={bisect_left(_DISTANCES, size)}"
        if not uses:
            yield "nobody mentioned"

    def _place_features(self, name: str, stretch: Stretch, phrase: Phrase, uses: Sequence[Use]) -> Iterator[str]:
        """Where the stretch itself mentions a candidate."""
        kind, clause = self._candidates.kind(name), stretch.clause
        if name == phrase.name:
            yield from ("read as name", f"read as {kind} full={' ' in name} capitals={name != name.lower()}")
        own = [use for use in uses if use.name == name]
        if not own:
            return
        cue = clause.cue if clause else stretch.said[0][0]
        start, end = phrase.span
        use = min(own, key=lambda use: (not start <= use.start < end, abs(use.start - cue)))
        side = "in phrase" if start <= use.start < end else "before" if use.start < cue else "after"
        after_cue = self._text.find(" ", cue, use.start) if use.start > cue else -1
        distance = bisect_left(_DISTANCES, max(cue - use.end, use.start - max(cue, after_cue)))
        yield from (side, f"{side} {kind}", f"{side} {use.role}", f"{side} {kind} {use.role}")
        yield f"{side} distance={distance} ahead={use.start < cue}"
        if use is next(other for other in uses if other.kind == kind):
            yield f"{side} first {kind}"
        if side == "in phrase":
            yield f"opens phrase={use.start == start} ends phrase={use.end >= end}"
        if self._turns[name]:
            yield f"{side} has spoken"

    def _history_features(self, name: str, stretch: Stretch, people: Sequence[str]) -> Iterator[str]:
        """What came before. `people` are the candidates that could be meant, the latest first."""
        candidates = self._candidates
        now, is_person = candidates.stretch, candidates.kind(name) == "person"
        rivals = [candidates.people[other] for other in people if other != name]
        if name in (self._guess, self._last_person):
            since = [seen.use.role for seen in rivals if seen.stretch > self._last_stretch]
            rival = "subject" if "subject" in since else "other" if since else "none"
            which = "earlier" if name != self._guess else "last" if self._last and self._last.named else "guessed"
            yield from (which, f"{which} gap={min(now - self._last_stretch, 3)}", f"{which} rival={rival}")
            yield f"{which} person={is_person} paragraphs={min(stretch.paragraph - self._last_paragraph, 2)}"
        if seen := candidates.people.get(name) or candidates.others.get(name):
            back = min(now - seen.stretch, 3)
            is_new = seen.stretch > self._last_stretch
            yield from (f"person={is_person} back={back}", f"person={is_person} new={is_new} {seen.use.role}")
            if is_person and name in people:
                yield f"rank={min(people.index(name), 2)} new={is_new}"
                yield f"first={seen.first} of={min(seen.people, 2)} back={min(back, 1)}"
                yield f"rivals={min(len(rivals), 2)}"
                if all(candidates.counts[name] > candidates.counts[other] for other in people if other != name):
                    yield "most mentioned"
        if name in candidates.main:
            yield f"main person={is_person}"
        yield f"turns={min(self._turns[name], 2)}"

    def _is_ambiguous(self, name: str, phrase: Phrase, uses: Sequence[Use]) -> bool:
        """Whether the words may as well mean somebody else. Then nobody is named, however sure the model is."""
        candidates, (start, end) = self._candidates, phrase.span
        if phrase.form == "name" or any(use.name == name and use.start < end and use.end >= start - 2 for use in uses):
            return False
        if _FAMILIES.get(phrase.form) == "noun" and not self._answers_to(name, phrase):
            return True
        if name not in candidates.people or any(use.name == name for use in uses):
            return False
        gender, seen = self._gender_of(phrase), candidates.people[name]
        rivals = [
            other
            for other in candidates.recent()
            if other != name
            and other in candidates.people
            and not (gender and self._gender(other) not in (None, gender))
        ]
        if phrase.description and self._is_somebody(phrase):
            wanted = stems(phrase.words[:4], self._lexicon)
            fit = len(wanted & candidates.description(name))
            return any(len(wanted & candidates.description(other)) >= max(fit, 1) for other in rivals)
        follows_stranger = phrase.form in ("pronoun", "alone", "omitted") and self._stranger == candidates.stretch
        if follows_stranger and (seen.stretch < candidates.stretch or seen.use.role in ("owner", "oblique")):
            return True  # "A spokesman for Ruiz said so. He added ..."
        latest = max(seen.stretch, self._last_stretch if name == self._guess else 0)
        if any(
            candidates.people[other].stretch > latest and candidates.people[other].use.role == "subject"
            for other in rivals
        ):
            return True
        is_new = seen.stretch > self._last_stretch and name != self._last_person and seen.people > 1
        return is_new and not (
            seen.first
            and seen.use.role == "subject"
            and not any(candidates.people[other].stretch == seen.stretch for other in rivals)
        )

    def _answers_to(self, name: str, phrase: Phrase) -> bool:
        """False if the phrase has a proper word, as in "the US president", that the text does not tie to the name."""
        words = WORD.findall(phrase.description or phrase.text)[1:5]
        if self._lexicon.capital_nouns:  # "der AfD-Chef"
            words = [word for word in words if "-" in word and not word[0].isdigit()]
        proper = [
            fold_case(word)
            for word in words
            if word[0].isupper() and ("-" in word or not is_title(word, self._lexicon))
        ]
        return stems(proper, self._lexicon) <= self._candidates.description(name)

    def _is_somebody(self, phrase: Phrase) -> bool:
        """Whether a description has a word for a person."""
        return any(is_title(word, self._lexicon) for word in WORD.findall(phrase.description or ""))

    def _gender_of(self, phrase: Phrase) -> str | None:
        word = phrase.words[0] if phrase.form == "pronoun" else None
        return "he" if word in self._lexicon.he else "she" if word in self._lexicon.she else None

    def _gender(self, name: str) -> str | None:
        if name not in self._genders:
            given = self.model.genders.get(name.partition(" ")[0]) if " " in name else None
            self._genders[name] = self._candidates.titled_gender(name) or given
        return self._genders[name]
