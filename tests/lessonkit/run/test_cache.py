import pytest

from lessonkit.run import inputs
from tests.lessonkit.project import fenced


@pytest.fixture
def site(project, monkeypatch):
    """A page whose program imports a module that imports another, which reads a file."""
    monkeypatch.setenv("PYTHONPATH", "lib")
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    project.write("lib/outer.py", "from inner import value")
    project.write("lib/inner.py", "value = 1 + int(open(__file__[:-2] + 'txt').read())")
    project.write("lib/inner.txt", "1")
    project.write("examples/a.py", "import os, outer\nprint(outer.value * int(os.getenv('K', 1)))")
    project.write("a.md", fenced("", "2", options='example="a.py"'))
    assert not is_cached(project)
    return project


def is_cached(project, *arguments):
    run = project.verify(*arguments)
    assert run.status == 0
    return "1 cached" in run.out


def test_an_unchanged_program_is_not_run_again(site):
    site.write("a.md", "New prose.\n\n" + site.read("a.md"))
    site.write("lib/unused.py", "")
    assert is_cached(site)


@pytest.mark.parametrize("name", ["examples/a.py", "lib/inner.py", "lib/inner.txt"])
def test_an_edit_of_the_same_size_is_seen_at_once(site, name):
    site.write(name, site.read(name).replace("1", "5"))
    assert site.verify().status == 1


def test_a_variable_that_the_program_names_is_part_of_the_key(site, monkeypatch):
    monkeypatch.setenv("K", "2")
    assert site.verify().status == 1


def test_another_installed_version_is_a_miss(site, monkeypatch):
    monkeypatch.setattr(inputs, "INSTALLED", (*inputs.INSTALLED, str(site.root / "packages")))
    old = site.write("packages/numpy-2.0.dist-info/METADATA", "").parent
    assert [is_cached(site), is_cached(site)] == [False, True]
    old.rename(old.with_name("numpy-2.1.dist-info"))
    assert not is_cached(site)


def test_ci_and_no_cache_write_the_cache_but_do_not_read_it(site, monkeypatch):
    assert not is_cached(site, "--no-cache")
    site.write("examples/a.py", "print(2)")
    monkeypatch.setenv("CI", "true")
    assert [is_cached(site), is_cached(site)] == [False, False]
    monkeypatch.delenv("CI")
    assert is_cached(site)


def test_isolated_does_not_trust_a_fork(site):
    assert [is_cached(site, "--isolated"), is_cached(site, "--isolated")] == [False, True]
    assert is_cached(site)


@pytest.mark.parametrize("damage", ["{", "[]", '{"result": {}}'])
def test_a_damaged_entry_is_a_miss(site, damage):
    for entry in (site.root / ".lessonkit").rglob("*.json"):
        entry.write_text(damage)
    assert [is_cached(site), is_cached(site)] == [False, True]


def test_a_cache_that_cannot_be_written_is_no_error(project):
    project.write(".lessonkit", "a file in the way")
    project.write("a.md", fenced("pass"))
    assert not is_cached(project)


def test_a_program_that_starts_processes_is_always_run(project):
    project.write("a.md", fenced("import subprocess"))
    assert [is_cached(project), is_cached(project)] == [False, False]


def test_a_module_edited_during_the_run_is_not_trusted(site):
    edit = "open(outer.__file__, 'w').write('value = 70')"
    site.write("examples/a.py", f"import outer\nprint(outer.value)\n{edit}")
    assert [site.verify().status, site.verify().status] == [0, 1]
