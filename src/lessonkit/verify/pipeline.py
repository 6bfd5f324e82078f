"""The verifier from end to end: scan, localise, run, compare, then update or report."""

from collections.abc import Sequence
from pathlib import Path

from lessonkit.checks.blocks import run_blocks
from lessonkit.checks.names import check_names
from lessonkit.checks.text import check_pages, unpaired
from lessonkit.core.files import shown
from lessonkit.core.model import CannotCheck, Page, Problem, Report, Unchecked, Verdict
from lessonkit.core.settings import Settings
from lessonkit.pages import find_pages, scan_page
from lessonkit.run.batch import Progress
from lessonkit.verify.report import problem_lines


def verify(
    paths: Sequence[Path],
    settings: Settings,
    *,
    update: bool = False,
    matrix: bool = False,
    changed_since: str | None = None,
    progress: Progress | None = None,
) -> Report:
    """Check the pages under some paths: by default, those of the settings, else the root."""
    paths = paths or settings.paths or [settings.root]
    pages = [scan_page(path, settings) for path in find_pages(paths)]
    blocks = [block for page in pages for block in page.blocks]
    has_content = blocks or any(page.problems or page.figures for page in pages)
    if not has_content and not check_text([page for page in pages if page.language], settings):
        message = f"nothing to check: no python block in {', '.join(map(shown, paths))}"
        if left := unchecked(pages, (), settings):
            lines = (problem_lines(each.problem)[0] for each in left)
            message = "\n".join([f"nothing was checked, and {len(left)} not checked:", *lines])
        raise CannotCheck(message)

    # An unchanged site takes a second, so what only an option needs is imported on demand.
    if matrix:
        from lessonkit.checks.matrix import run_matrix
        from lessonkit.run.git import changes_since

        changes = None if changed_since is None else changes_since(changed_since, settings.root)
    if update:
        from lessonkit.verify.update import update_all

    findings = run_blocks(pages, settings, progress=progress)
    updated, unwritten = update_all(findings, settings) if update else ([], [])
    if updated:
        pages = [scan_page(page.path, settings) for page in pages]
        # Judged again as they now stand, so that line numbers are true and a pass is a real one.
        findings = run_blocks(pages, settings, known=findings.results)
    moved, notes = run_matrix(pages, findings, settings, changes, progress) if matrix else ([], [])
    problems = [*findings.problems, *unwritten, *moved, *check_text(pages, settings)]
    left = unchecked(pages, findings.verdicts, settings)
    if settings.strict:
        problems += [each.problem for each in left]
    return Report(
        tuple(pages),
        findings.verdicts,
        tuple(sorted(dict.fromkeys(problems), key=lambda problem: (problem.path, problem.line))),
        tuple(updated),
        skipped=sum(map(_skipped, pages)),
        left_out=sum(block.needs in settings.without and not block.skip for block in blocks),
        notes=tuple(notes),
        unchecked=() if settings.strict else tuple(left),
    )


def _skipped(page: Page) -> int:
    """Blocks, and single examples of the sessions that ran."""
    prompts = (prompt for block in page.blocks if not block.skip for prompt in block.prompts)
    count = sum(bool(block.skip) for block in page.blocks) + sum("SKIP" in p.flags for p in prompts)
    return count + sum(each.is_skipped for each in page.unchecked)


def unchecked(
    pages: Sequence[Page], verdicts: Sequence[Verdict], settings: Settings
) -> list[Unchecked]:
    """All that looks like Python, that nothing checked, and that nobody asked to skip."""
    found = [each for page in pages for each in page.unchecked if not each.is_skipped]
    if any(each.unless for each in found):
        verified = {page.path.resolve() for page in pages}
        found = [each for each in found if each.unless not in verified]
    message = "text that is no example and no output: start it with `>>>` or `#`"
    found += [Unchecked(v.page.path, line, message) for v in verdicts for line in v.unread]
    return sorted([*found, *unpaired(pages, settings)], key=lambda each: (each.path, each.line))


def check_text(pages: Sequence[Page], settings: Settings) -> list[Problem]:
    """What is wrong with pages as they are written, with no program run."""
    problems = [problem for page in pages for problem in page.problems]
    problems += check_names(pages)
    site = find_pages(path for path in settings.paths if path.exists())
    whole_site = bool(site) and {page.path for page in pages}.issuperset(site)
    return problems + check_pages(pages, settings, whole_site=whole_site)
