"""What a feature of the site is, and what all features share."""

import hashlib
from importlib import resources
from pathlib import Path
from typing import Any

import jinja2
from mkdocs.config import config_options as option
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import get_plugin_logger
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url, write_file

from lessonkit.core.settings import load_settings
from lessonkit.core.store import Store, digest
from lessonkit.run.inputs import installation
from lessonkit.site.patches import Languages
from lessonkit.translate.catalogue import read_entries

HERE = Path(__file__).parent
log = get_plugin_logger("lessonkit")  # a warning fails a strict build


def version_of(content: bytes) -> str:
    """A query that gives changed content a new address. A page opened from disk ignores it."""
    return f"?v={hashlib.sha256(content).hexdigest()[:10]}"


def pages_before(page: Page) -> list[Page]:
    """Those that come before it in the navigation."""
    pages = [page]
    while previous := pages[-1].previous_page:
        pages.append(previous)
    return pages[1:][::-1]


class Options(Config):  # type: ignore[no-untyped-call]
    """The plugin's keys in mkdocs.yml."""

    distribution = option.Optional(option.Type(str))
    """The installed distribution whose wheel the site serves."""
    earlier_versions = option.ListOfItems(option.Type(str), default=[])
    """Versions whose wheel's address must go on working."""
    api_package = option.Optional(option.Type(str))
    """The package whose `locales/LANG/api.po` translates the API pages, and whose JavaScript
    live figures may import."""
    offline_zip = option.Optional(option.Type(str))
    """The name, without `.zip`, under which the site offers itself."""
    contact = option.Optional(option.Type(str))
    """The email address to which readers send corrections."""
    app_icons = option.ListOfItems(option.Type(str), default=[])
    """Square PNG files in the docs, the smallest first: the icon of the installed site."""
    verified_with = option.ListOfItems(option.Type(str), default=[])
    """Distributions whose versions a verified page shows beside Python's."""
    browser_modules = option.ListOfItems(option.Type(str), default=[])
    """Installed modules that need only NumPy, and so may be imported by a program in the page."""
    grader = option.Optional(option.Type(str))
    """`module:function` behind an exercise's Check button."""
    grader_links = option.Optional(option.Type(str))
    """`module:function` that says which lines of the grader's report name a page."""
    syntax_advice = option.Optional(option.Type(str))
    """`module:function` that explains, under Run, why a program does not compile."""


class Site:
    """The build of one language."""

    def __init__(self, config: MkDocsConfig, options: Options, *, serving: bool) -> None:
        self.config = config
        self.options = options
        self.serving = serving
        self.languages = Languages(config)
        self.language = self.languages.current
        self.settings = load_settings(Path(config.config_file_path).parent)
        self.cache = Store(self.settings.store.folder / "site", salt=digest(installation()))
        package = options.api_package
        self.package = Path(str(resources.files(package))) if package else None
        self._labels = {
            language: read_entries(HERE / "locales" / f"{language}.po")
            for language in self.languages.all
        }
        self._templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader([HERE, *config.theme.dirs]),
            autoescape=True,
            trim_blocks=True,
            lstrip_blocks=True,
            undefined=jinja2.StrictUndefined,
        )

    def label(self, text: str, language: str | None = None) -> str:
        """A text of the interface from `locales/LANG.po`, by default in this language."""
        entry = self._labels[language or self.language].get(text)
        return entry.translation if entry else text

    def render(self, template: str, **values: Any) -> str:
        """Fill a template, by its path here. Values are escaped unless they are `Markup`."""
        return self._templates.get_template(template).render(label=self.label, **values)

    def write(self, path: str, content: str | bytes) -> str:
        """Publish a file at `path`, counted from the site's root. Returns it with its version."""
        data = content.encode() if isinstance(content, str) else content
        write_file(data, str(Path(self.config.site_dir, path)))
        return path + version_of(data)

    def url(self, path: str, page: Page) -> str:
        """How `page` links to `path`: relatively, so that any host and sub-path will do."""
        return get_relative_url(path, page.url)


class Feature:
    """One job of the build. Override the hooks it needs; they are listed in calling order."""

    def __init__(self, site: Site) -> None:
        self.site = site

    def configure(self) -> None:
        """Change `site.config`, before any other plugin reads it."""

    def prepare(self, files: Files) -> None:
        """This language's files are known, and `site.write` may be used from here on."""

    def markdown(self, text: str, page: Page) -> str:
        """Change a page's Markdown."""
        return text

    def content(self, html: str, page: Page) -> str:
        """Change the HTML of a page's article."""
        return html

    def output(self, html: str, page: Page) -> str:
        """Change a whole HTML document."""
        return html

    def finish_language(self) -> None:
        """This language's pages are written."""

    def finish_site(self) -> None:
        """All languages are written. Called once."""
