"""Each block of a page as a test: ``pytest -p lessonkit.pytest_plugin docs``.

The first such test to run checks all the selected ones as one batch, on all cores.
"""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from lessonkit.checks.blocks import Findings, run_blocks
from lessonkit.core.model import CannotCheck, Fence, Page, Problem, Unchecked
from lessonkit.core.settings import NEEDS, Settings, load_settings, under_ci
from lessonkit.pages import scan_page
from lessonkit.pages.paths import is_page
from lessonkit.verify.pipeline import check_text, unchecked
from lessonkit.verify.report import problem_lines

_SETTINGS = pytest.StashKey[Settings]()
_BATCH = pytest.StashKey["Batch"]()


def pytest_configure(config: pytest.Config) -> None:
    for need in NEEDS:
        config.addinivalue_line("markers", f'{need}: a block with needs="{need}"')
    try:
        config.stash[_SETTINGS] = replace(load_settings(config.rootpath), cache=not under_ci())
    except CannotCheck as error:
        raise pytest.UsageError(str(error)) from None


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> "PageFile | None":
    """Collect the site's pages, and any page that is named on the command line."""
    on_site = _is_on_site(file_path, parent.config.stash[_SETTINGS])
    if is_page(file_path) and (on_site or parent.session.isinitpath(file_path)):
        return PageFile.from_parent(parent, path=file_path)
    return None


def _is_on_site(file: Path, settings: Settings) -> bool:
    return not settings.paths or any(file.is_relative_to(path) for path in settings.paths)


class PageFile(pytest.File):
    """A page: one test for its text, and one for each program and each figure with data."""

    def collect(self) -> Iterator[pytest.Item]:
        settings = self.config.stash[_SETTINGS]
        page = scan_page(self.path, settings)
        if page.language or page.blocks or page.problems:
            yield PageItem.from_parent(self, name="text", page=page)
        needs = {block.example: block.needs for block in page.blocks if block.example}
        for block in page.blocks:
            name = f"{block.example or 'inline'}:{block.line}"
            item = PageItem.from_parent(
                self, name=name, page=page, fences=(*block.fences, block.output)
            )
            if block.skip:
                item.add_marker(pytest.mark.skip(reason=block.skip))
            if block.needs:
                item.add_marker(block.needs)
            yield item
        for each in page.unchecked:
            if not (each.unless and _is_on_site(each.unless, settings)):
                yield self._left(each, settings)
        for figure in page.figures:
            if example := figure.options.get("example"):
                name = f"figure-{figure.options['name']}:{figure.line}"
                item = PageItem.from_parent(self, name=name, page=page, fences=(figure,))
                if need := needs.get(example):
                    item.add_marker(need)
                yield item

    def _left(self, each: Unchecked, settings: Settings) -> pytest.Item:
        item = UncheckedItem.from_parent(self, name=f"unchecked:{each.line}", left=each)
        if each.is_skipped or not settings.strict:
            reason = each.message if each.is_skipped else each.problem.message
            item.add_marker(pytest.mark.skip(reason=reason))
        return item


class UncheckedItem(pytest.Item):
    """Python that is not run: skipped with the reason or, with `strict`, failed."""

    def __init__(self, *, left: Unchecked, **options: Any) -> None:
        super().__init__(**options)
        self.left = left

    def runtest(self) -> None:
        pytest.fail(self.left.problem.message, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.left.line - 1, f"{self.name} in {self.path.name}"


class PageItem(pytest.Item):
    """Fails with the problems that lie in its fences; with no fences, with those of the text."""

    def __init__(self, *, page: Page, fences: Sequence[Fence | None] = (), **options: Any) -> None:
        super().__init__(**options)
        self.page = page
        self.fences = [fence for fence in fences if fence]
        self.line = self.fences[0].line if self.fences else 0

    def runtest(self) -> None:
        if hasattr(self.config, "workerinput"):
            batch = Batch([self], self.config)  # A worker of pytest-xdist cannot know its share.
        else:
            if _BATCH not in self.session.stash:
                items = [item for item in self.session.items if isinstance(item, PageItem)]
                self.session.stash[_BATCH] = Batch(items, self.config)
            batch = self.session.stash[_BATCH]
        if problems := batch.problems_of(self):
            lines = (line for problem in problems for line in problem_lines(problem))
            pytest.fail("\n".join(lines), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, max(0, self.line - 1), f"{self.name} in {self.path.name}"


class Batch:
    """The selected tests, checked together when the first of them asks."""

    def __init__(self, items: list[PageItem], config: pytest.Config) -> None:
        self._items = items
        self._settings = config.stash[_SETTINGS]
        self._texts = {item.path: item.page for item in items if not item.fences}

    def problems_of(self, item: PageItem) -> list[Problem]:
        if not item.fences:
            # What belongs to no page, such as a script that none shows, falls to the first.
            is_first = item.path == next(iter(self._texts))
            return [
                problem
                for problem in self._text_problems
                if problem.path == item.path or (is_first and problem.path not in self._texts)
            ]
        for verdict in self._findings.verdicts:
            if verdict.page is item.page and verdict.block.line == item.line:
                item.add_report_section("call", "stderr", verdict.stderr)
                for each in unchecked([], [verdict], self._settings):
                    if self._settings.strict:
                        return [*verdict.problems, each.problem]
                    item.warn(pytest.PytestWarning(problem_lines(each.problem)[0]))
        return [
            problem
            for problem in self._findings.problems
            if problem.path == item.path
            and any(fence.line <= problem.line <= fence.end_line for fence in item.fences)
        ]

    @functools.cached_property
    def _text_problems(self) -> list[Problem]:
        return check_text(list(self._texts.values()), self._settings)

    @functools.cached_property
    def _findings(self) -> Findings:
        pages = list({item.path: item.page for item in self._items}.values())
        wanted = {(item.path, item.line) for item in self._items}
        try:
            return run_blocks(pages, self._settings, wanted=lambda p, n: (p.path, n) in wanted)
        except CannotCheck as error:
            pytest.exit(f"lessonkit: {error}", returncode=pytest.ExitCode.INTERRUPTED)
