"""Publish the playground's files, and give each page what its script needs to know."""

import fnmatch
import pkgutil
import re
from collections.abc import Iterator
from pathlib import Path

from mkdocs.exceptions import PluginError
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page

from lessonkit.site import node
from lessonkit.site.feature import Feature, Site, log, pages_before
from lessonkit.site.playground.imports import lacking
from lessonkit.site.playground.runtime import HERE, runtime_files

FOLDER = "assets/playground"
PROGRESS = '<div class="lk-progress"></div>'

_PROGRAM = re.compile(r'<div class="lk-program"([^>]* data-program=[^>]*)>')
_BUNDLES = {"page.js": "scripts/page.js", "editor.js": "scripts/editor.js", "page.css": "page.css"}


class Playground(Feature):
    """It is on when mkdocs.yml has `browser_modules` or `grader`."""

    def __init__(self, site: Site) -> None:
        super().__init__(site)
        self.modules = list(site.options.browser_modules)
        for name in filter(None, (site.options.grader, site.options.syntax_advice)):
            self.modules.append(name.partition(":")[0])
        self.paths: dict[str, str] = {}
        self.sizes: dict[str, int] = {}
        self.links: dict[str, str] = {}
        self.exercises: dict[str, tuple[Page, list[str]]] = {}

    def prepare(self, files: Files) -> None:
        if not self.modules:
            return
        try:
            self.links = dict(self._links(files))
            for name in filter(None, (self.site.options.grader, self.site.options.syntax_advice)):
                pkgutil.resolve_name(name)
            packages = {module.partition(".")[0] for module in self.modules}
            runtime = runtime_files(packages, self.site.cache)
        except (ImportError, AttributeError, ValueError) as error:
            raise PluginError(f"the playground's keys in mkdocs.yml: {error}") from None
        for name, data in runtime.items():
            # All languages' pages must name the same bytes, even if a package changes meanwhile.
            if self.site.language != self.site.languages.default:
                data = Path(self.site.config.site_dir, FOLDER, f"{name}.bin").read_bytes()
            # A host may refuse an .xz or an .mjs; it leaves a .bin alone.
            self.paths[name] = self.site.write(f"{FOLDER}/{name}.bin", data)
            self.sizes[name] = len(data)
        for name, entry in _BUNDLES.items():
            code = node.bundle(HERE / entry, self.site.cache)
            self.paths[name] = self.site.write(f"{FOLDER}/{name}", code)

    def content(self, html: str, page: Page) -> str:
        if not self.modules:
            return html
        html, programs = _PROGRAM.subn(lambda tag: self._marked(tag[1], page), html)
        if not programs and PROGRESS not in html:
            return html
        urls = {name: self.site.url(path, page) for name, path in self.paths.items()}
        settings = {
            "language": self.site.language,
            "editor": urls["editor.js"],
            "runtime": {name: {"url": urls[name], "size": n} for name, n in self.sizes.items()},
            "grader": self.site.options.grader,
            "adviser": self.site.options.syntax_advice,
            "links": {text: self.site.url(url, page) for text, url in self.links.items()},
        }
        return html + self.site.render("playground/playground.html", settings=settings, urls=urls)

    def output(self, html: str, page: Page) -> str:
        """By now every page's exercises are known."""
        if PROGRESS not in html or not self.exercises:
            return html
        in_order = sorted(self.exercises.values(), key=lambda pair: len(pages_before(pair[0])))
        lessons = [(each.title, self.site.url(each.url, page), ids) for each, ids in in_order]
        return html.replace(PROGRESS, self.site.render("playground/progress.html", lessons=lessons))

    def _links(self, files: Files) -> Iterator[tuple[str, str]]:
        """Each text of the grader's that names a page, with that page's address."""
        if name := self.site.options.grader_links:
            pages = {file.src_uri: file.url for file in files.documentation_pages()}
            for text, pattern in pkgutil.resolve_name(name)(self.site.language).items():
                for path in fnmatch.filter(pages, f"{self.site.language}/{pattern}"):
                    yield text, pages[path]

    def _marked(self, attributes: str, page: Page) -> str:
        """A program's opening tag, with what the browser lacks for it and an exercise's anchor."""
        data = dict(re.findall(r' data-([\w-]+)="([^"]*)"', attributes))
        lacks = lacking(data["imports"].split(), self.modules)
        if lacks or "needs" in data:
            attributes += f' data-lacks="{", ".join(lacks) or "huggingface_hub"}"'
        if exercise := data.get("exercise"):
            if any(exercise in ids for _, ids in self.exercises.values()):
                log.warning(f"{page.file.src_uri}: a second exercise has the id {exercise}")
            self.exercises.setdefault(page.url, (page, []))[1].append(exercise)
            attributes += f' id="exercise-{exercise}"'
        return f'<div class="lk-program"{attributes}>'
