"""Plans a whole page with no language model: translate, then edit, theme, split or plan as one."""

from dataclasses import dataclass, replace
from pathlib import Path

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.planning.asking import Asker
from tallytree_sqlgen.planning.builtin.search import Verdict
from tallytree_sqlgen.planning.drafts import Declined, Draft
from tallytree_sqlgen.planning.editing.adding import addition
from tallytree_sqlgen.planning.editing.changing import change
from tallytree_sqlgen.planning.editing.comparing import comparison
from tallytree_sqlgen.planning.editing.page import Page, page_of, untitled
from tallytree_sqlgen.planning.editing.regraining import regrained
from tallytree_sqlgen.planning.editing.removing import removal
from tallytree_sqlgen.planning.finishing import conclude
from tallytree_sqlgen.planning.localising import local_refusal
from tallytree_sqlgen.planning.outcomes import (
    Clarification,
    NotAboutData,
    Outcome,
    Proposal,
    Refusal,
    Request,
    is_read_only,
)
from tallytree_sqlgen.planning.page_words import essence
from tallytree_sqlgen.planning.splitting import Splitter
from tallytree_sqlgen.planning.themes.library import Library, load_library
from tallytree_sqlgen.planning.themes.routing import route, themed_drafts
from tallytree_sqlgen.planning.understanding import understand
from tallytree_sqlgen.planning.wording import wording


@dataclass(frozen=True)
class PageVerdict(Verdict):
    language: str = "en"
    notes: tuple[str, ...] = ()
    # The request changed the last page, and is no question of its own.
    is_edit: bool = False
    # The request in English words, with the user's language.
    translated: Request | None = None


def plan_page(request: Request, own_themes: Path | None = None) -> PageVerdict:
    """`request.language` is that of the last page, which a request with no letters keeps."""
    library = load_library(own_themes)
    translation = understand(request, library)
    language = translation.language
    page = page_of(request) if request.previous else None
    if page and language != request.language:
        page = untitled(page)
    english = replace(
        request,
        text=translation.text,
        language=language,
        own_words=translation.own_words,
        is_translated=language != "en",
    )
    verdict = _Composer(Asker(english), page, library).verdict()
    outcome, say = verdict.outcome, wording(language)
    is_final = isinstance(outcome, NotAboutData) or is_read_only(outcome)
    if translation.unknown and not is_final:
        message = say("refusals.unknown", words=say.quoted(translation.unknown))
        refusal = Refusal("NO_SUCH_DATA", message, translation.unknown)
        return replace(verdict, outcome=refusal, is_exact=False, notes=(), is_edit=False)
    return replace(verdict, notes=(*translation.notes, *verdict.notes))


def ask_in_own_language(
    guess: Clarification, unknown: tuple[str, ...], translated: Request
) -> Outcome:
    """A guess of the built-in planner's at unknown words, in the user's language."""
    asker = Asker(translated)
    drafts = [Draft((part,), label=part.label) for part in asker.parts_of(Verdict(guess))]
    outcome = conclude(drafts, translated)
    question = asker.say("choices.similar", words=asker.say.quoted(unknown))
    return replace(outcome, question=question) if isinstance(outcome, Clarification) else outcome


class _Composer:
    def __init__(self, asker: Asker, page: Page | None, library: Library) -> None:
        self._asker, self._page, self._request = asker, page, asker.request
        self._library = library
        self._text = asker.request.text
        # The built-in planner refines a page of one component by itself.
        self._only = page.parts[0] if page and len(page.parts) == 1 else None
        self._is_edit = False

    def verdict(self) -> PageVerdict:
        request, say = self._request, self._asker.say
        whole = self._asker.verdict(self._text, self._only)
        outcome, is_exact, drafts = whole.outcome, whole.is_exact, []
        try:
            drafts = self._drafts(whole)
            if drafts:
                outcome = conclude(drafts, request)
                is_exact = isinstance(outcome, Proposal) and drafts[0].is_exact
                is_exact = is_exact and all(part.is_exact for part in drafts[0].parts)
            elif isinstance(outcome, Refusal):
                outcome = local_refusal(outcome, request)
        except Declined as declined:
            outcome, is_exact = declined.refusal, False
        except InvalidArgument as clash:
            outcome = local_refusal(Refusal("CANNOT_COMBINE", clash.message), request)
            is_exact = False
        notes = list(dict.fromkeys(note for draft in drafts for note in draft.notes))
        if not isinstance(outcome, NotAboutData):
            broken = self._library.broken.items()
            notes += [say("notes.broken_theme", name=name, problem=why) for name, why in broken]
        return PageVerdict(
            **vars(replace(whole, outcome=outcome, is_exact=is_exact)),
            language=request.language,
            notes=tuple(notes),
            is_edit=self._is_edit,
            translated=request,
        )

    def _drafts(self, whole: Verdict) -> list[Draft]:
        """None where the verdict on the whole request stands as it is."""
        text, asker, page = essence(self._text), self._asker, self._page
        found = route(text, self._library, asker.catalog)
        splitter = Splitter(text, asker)
        if page:
            is_new = found is not None or splitter.lists_charts()
            drafts = (
                comparison(text, page, asker)
                or removal(text, page, asker)
                or addition(text, page, asker, self._library)
                or ([] if is_new else change(text, page, asker))
            )
            if drafts:
                self._is_edit = True
                today = self._request.now.date()
                return [regrained(draft, page, asker.catalog, today) for draft in drafts]
        if is_read_only(whole.outcome):
            return []
        if found and (drafts := themed_drafts(found, self._text, asker)):
            return drafts
        is_planned = isinstance(whole.outcome, Proposal | Clarification)
        if not is_planned or splitter.lists_charts():
            if drafts := splitter.drafts():
                return drafts
            if isinstance(whole.outcome, Refusal) and (declined := splitter.declined()):
                raise declined
        return self._as_one(whole) if is_planned else []

    def _as_one(self, whole: Verdict) -> list[Draft]:
        refined = self._only if whole.is_follow_up else None
        if not refined and self._request.language == "en":
            return []
        parts = self._asker.parts_of(whole)
        if refined:
            parts = [replace(part, component_id=refined.component_id) for part in parts]
        return [Draft((part,), label=part.label) for part in parts]
