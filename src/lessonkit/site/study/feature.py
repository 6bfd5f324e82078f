"""Give each lesson the script that follows its reader, and fill the pages that show the result."""

import functools
import json
import re
from pathlib import Path, PurePosixPath
from typing import Any

from mkdocs.structure.pages import Page

from lessonkit.site import node, patches
from lessonkit.site.feature import Feature, Site, log, pages_before
from lessonkit.site.study import outline

FOLDER = "assets/study"

_HERE = Path(__file__).parent
_PANEL = re.compile(r'<div class="lk-study" data-show="([^"]*)"></div>')
_ENTRY_OF_PANEL = {"place": "work", "file": "work", "drafts": "work", "review": "review"}


class Study(Feature):
    """A page with a question or an exercise is a lesson. Nothing here lists them."""

    def __init__(self, site: Site) -> None:
        super().__init__(site)
        self.pages: list[Page] = []
        self.paths: dict[str, str] = {}

    def content(self, html: str, page: Page) -> str:
        is_lesson = _is_lesson(html)
        if is_lesson or " data-program=" in html:
            self.pages.append(page)
        if not is_lesson and 'class="lk-figure"' not in html:
            return html
        settings = {
            "key": _key(page) if is_lesson else None,
            "lecture": self._asset("scripts/lecture.js", page),
        }
        styles, script = self._asset("lesson.css", page), self._asset("scripts/lesson.js", page)
        return html + self.site.render(
            "study/lesson.html", settings=settings, styles=styles, script=script
        )

    def output(self, html: str, page: Page) -> str:
        """By now every lesson is known, and its links to the API are resolved."""
        names = _PANEL.findall(html)
        if not names:
            return html
        entries = {_ENTRY_OF_PANEL.get(name) for name in names}
        if None in entries or len(entries) > 1:
            log.warning(f"{page.file.src_uri}: show `review` alone, or `place`, `file`, `drafts`")
            return html
        [entry] = entries
        course = self.site.options.distribution or "lessonkit"
        loader = self.site.render(
            f"study/{entry}.html",
            settings={"course": course, "language": self.site.language, "pages": self._course},
            styles=self._asset("panels.css", page),
            script=self._asset(f"scripts/{entry}.js", page),
            formulas=self.site.url("assets/katex/katex.css", page),
        )
        html = _PANEL.sub(lambda found: self.site.render("study/panels.html", show=found[1]), html)
        return html.replace("</article>", f"{loader}</article>", 1)

    @functools.cached_property
    def _course(self) -> list[dict[str, Any]]:
        """The pages that can hold a reader's work, in order. Addresses start at the root."""
        return [*map(self._described, sorted(self.pages, key=lambda p: len(pages_before(p))))]

    def _described(self, page: Page) -> dict[str, Any]:
        html = page.content or ""
        questions = list(outline.questions(html))
        script = f"document.currentScript.value={json.dumps(questions, ensure_ascii=False)}"
        path = f"{FOLDER}/{self.site.language}/{_key(page).replace('/', '-')}.js"
        return {
            "key": _key(page),
            "isLesson": _is_lesson(html),
            "title": page.title,
            "urls": {code: file.url for code, file in patches.translations(page).items()},
            "sections": list(outline.section_titles(page.toc)) if _is_lesson(html) else [],
            "programs": list(outline.programs(html)),
            "questions": [question["id"] for question in questions],
            "texts": self.site.write(path, script) if questions else None,
        }

    def _asset(self, entry: str, page: Page) -> str:
        """Publish a bundle when a page first needs it, and say how that page links to it."""
        if entry not in self.paths:
            data = node.bundle(_HERE / entry, self.site.cache)
            self.paths[entry] = self.site.write(f"{FOLDER}/{PurePosixPath(entry).name}", data)
        return self.site.url(self.paths[entry], page)


def _is_lesson(html: str) -> bool:
    return '<details class="question"' in html or " data-exercise=" in html


def _key(page: Page) -> str:
    """A page's name in every language, such as `lessons/02-softmax-scale`."""
    return PurePosixPath(page.file.src_uri.partition("/")[2]).with_suffix("").as_posix()
