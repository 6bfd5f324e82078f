"""What holds for every program that the site's pages show."""

import sys
from pathlib import Path

import pytest

from lessonkit.core.settings import load_settings
from lessonkit.pages import find_pages, scan_page
from lessonkit.run.clock import reads_the_clock
from lessonkit.translate.installs import imports_of, installs_for
from lessonkit.translate.programs import block_listing

SETTINGS = load_settings(Path(__file__).parent)
DOCS = SETTINGS.root / "docs"
PAGES = [p.relative_to(DOCS).as_posix() for p in find_pages(SETTINGS.paths) if p.suffix == ".md"]


def programs(name):
    page = scan_page(DOCS / name, SETTINGS)
    return [(block, block_listing(block, page.language, SETTINGS)) for block in page.blocks]


@pytest.mark.parametrize("name", PAGES)
def test_each_program_says_all_that_it_needs_beyond_numpy(name):
    for block, listing in programs(name):
        if block.skip:
            continue
        installs, where = installs_for(listing.text, SETTINGS), f"{name}:{block.line}"
        for module in imports_of(listing.text):
            at_hand = module.partition(".")[0] in {"numpy", *sys.stdlib_module_names}
            assert at_hand or any(each.provides(module) for each in installs), where
        assert all(each.name_in(name[:2]) in listing.lines[0] for each in installs), where
        downloads = any(each.name_in("uz") == "tayyor model" for each in installs)
        assert downloads == (block.needs == "hub"), where


@pytest.mark.parametrize("language", SETTINGS.languages)
@pytest.mark.parametrize("install", SETTINGS.installs, ids=lambda install: install.imports[0])
def test_each_link_leads_to_a_section_that_names_what_to_install(install, language):
    path, _, section = install.link.partition("#")
    text = (DOCS / language / path).read_text(encoding="utf-8")
    before, _, after = text.partition(f"{{#{section}}}")
    assert after
    section_text = before.rpartition("\n")[2] + after.partition("\n## ")[0]
    assert install.name_in(language).lower() in section_text.lower()


def height(listing, fence):
    """A fold takes one line."""
    lines = listing.without_margins(listing.lines_of(fence.options.get("part")))
    return len(lines) - sum(len(f.lines) - 1 for f in listing.folds if f.lines.start in lines)


@pytest.mark.parametrize("name", [name for name in PAGES if "/lessons/" in name])
def test_no_block_of_a_lesson_has_more_than_42_lines_in_view(name):
    heights = {
        f"{block.example or 'inline'} at line {fence.line}": height(listing, fence)
        for block, listing in programs(name)
        for fence in block.fences
    }
    assert {where: lines for where, lines in heights.items() if lines > 42} == {}


def test_no_script_is_taken_to_read_the_clock_so_that_each_can_be_cached():
    package = SETTINGS.root / "src" / "attention"
    modules = [p.read_text("utf-8") for p in package.rglob("*.py") if p.stem != "template_date"]
    scripts = sorted(SETTINGS.examples.rglob("*.py"))
    assert [s.name for s in scripts if reads_the_clock(s.read_text("utf-8"), modules)] == []
