"""A script shown in parts, and its folds, as the verifier sees them."""

import pytest

from lessonkit.core.settings import load_settings
from lessonkit.translate.parts import read_listing
from lessonkit.translate.programs import script_listing
from lessonkit.translate.rewrite import messages_of
from tests.lessonkit.notebooks import code, notebook
from tests.lessonkit.project import fenced

SCRIPT = '''"""Squares."""

import math


# part: square
def square(x):
    # fold: Refuse what is no number
    assert not math.isnan(x)
    # end fold
    return x * x


# part: use
nine = square(3)

# part: show
print(nine)
'''
LANGUAGES = '[tool.lessonkit]\nlanguages = ["uz", "zh"]\n'


def part(name, output=None, more=""):
    return fenced("", output, options=f'example="a.py" part="{name}" {more}')


def walk(output="9"):
    return (
        part("square") + "Prose.\n\n" + part("use") + "## Then {#then}\n\n" + part("show", output)
    )


@pytest.fixture
def project(project):
    project.write("examples/a.py", SCRIPT)
    return project


@pytest.mark.parametrize(
    ("marked", "plain"),
    [
        ("# part: a\n\nx\n\n# part: b\n\n\ny\n", "x\n\n\ny\n"),
        ("# fold: F\nx\n\n\n# end fold\n\n# part: b\n\n\ny\n", "x\n\n\ny\n"),
        ("x\n\n# fold: F\ny\n\n\n# end fold\n", "x\n\ny\n"),
        ("x = [\n    #fold:  F \n    1,\n\t# end fold\n]", "x = [\n    1,\n]"),
        ('# part: a\nx = """\n# part: b\n\n\n# end fold\n"""\n', None),
        ('# part: a\nx = f"""{1}\n# part: b\n"""\n', None),
        ("# part: a\nx  # part: b\n# part: of the whole\n", None),
        ("# part: a\nx = (\n", None),
    ],
)
def test_markers_leave_no_trace_and_other_text_stays(marked, plain):
    assert read_listing(marked).text == (plain or marked.removeprefix("# part: a\n"))


def test_parts_cover_the_script_and_a_fold_has_no_margins():
    listing = read_listing("x\n# part: a\n# fold: F\n\ny\nz\n\n# end fold\n\n# part: b\nw\n")
    assert [(p.name, p.lines) for p in listing.parts] == [("a", range(5)), ("b", range(5, 6))]
    assert [(fold.name, fold.lines) for fold in listing.folds] == [("F", range(2, 4))]
    assert [listing.lines_of(name) for name in ("a", "b", None)] == [
        range(5),
        range(5, 6),
        range(6),
    ]


@pytest.mark.parametrize("saved", [SCRIPT, "\ufeff" + SCRIPT.replace("\n", "\r\n")])
def test_the_parts_are_one_program_which_runs_once(project, saved):
    runs = project.root / "runs"
    project.write("examples/a.py", saved + f"open({str(runs)!a}, 'a').write('.')\n")
    project.write("a.md", walk())
    run = project.verify()
    assert (run.status, runs.read_text()) == (0, "."), run.out
    assert "1 passed" in run.out


def test_a_script_with_parts_may_be_shown_whole(project):
    project.write("a.md", fenced("", "9", options='example="a.py"') + walk())
    assert "2 passed" in project.verify().out


def test_update_writes_each_output_below_its_programs_last_fence(project):
    def page(inner, last):
        return part("square") + fenced("print(1)", inner) + part("use") + part("show", last)

    project.write("a.md", page(None, None))
    assert project.verify("--update").status == 0
    assert project.read("a.md") == page("1", "9")


def test_a_traceback_counts_the_lines_that_a_reader_has(project):
    project.write("examples/a.py", SCRIPT.replace("print(nine)", "1 / 0"))
    project.write("a.md", walk(None))
    assert 'a.py", line 13' in project.verify().out


def test_the_matrix_names_a_script_in_parts_once(project, monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    threads = "import os\nprint(os.environ['OMP_NUM_THREADS'])"
    project.write("examples/a.py", SCRIPT.replace("print(nine)", threads))
    project.write("a.md", walk("1"))
    out = project.verify("--matrix").out
    assert "a.md:1: under 4-threads, the output of a.py moves" in out
    assert out.count("moves") == 1


def test_a_notebook_gets_its_cells_without_markers(project):
    project.write("examples/a.py", "# %%\n" + SCRIPT)
    project.write("a.ipynb", notebook(code(example="a.py")))
    assert project.verify("a.ipynb", "--update").status == 0
    assert "return x * x" in project.read("a.ipynb")
    assert "# " not in project.read("a.ipynb")


def test_needs_on_any_part_holds_for_the_script(project):
    project.write("a.md", part("square") + part("use") + part("show", "8", 'needs="hub"'))
    assert project.verify("--without", "hub").status == 0
    assert project.verify().status == 1


@pytest.mark.parametrize(
    ("page", "said"),
    [
        (part("square") + part("show", "9"), "a.md:1: the part `use` of a.py is never shown"),
        (walk(None) + part("end"), "a.md:14: a.py has no part `end`: it has square, use, show"),
        (walk(None) + part("use"), "a.md:14: the part `use` of a.py is already shown at line 6"),
        (
            part("use") + part("square") + part("show", "9"),
            "a.md:4: in a.py the part `square` comes before `use` (line 1)",
        ),
        (
            part("square", "9") + part("use") + part("show"),
            "a.md:4: a script's output follows its last part (line 11)",
        ),
        (
            part("square", more='skip="a"') + part("use", more='skip="b"') + part("show"),
            "a.md:4: `skip` differs from that of the part at line 1",
        ),
        (part("square", more='exercise="e"'), "a.md:1: an exercise is shown whole"),
        (fenced("x = 1", options='part="a"'), "a.md:1: `part` needs example="),
        (fenced("# fold: F\nx = 1\n# end fold"), "a.md:4: only a script has folds"),
    ],
)
def test_a_page_that_misplaces_parts_fails_at_the_place(project, page, said):
    project.write("a.md", page)
    run = project.verify("--update")
    assert (run.status, project.read("a.md")) == (1, page)
    assert said in run.out


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("x = 1\n# fold: F\ny = 2\n", "2: this fold is never closed"),
        ("# fold: F\nx = 1\n# part: a\n# end fold\n", "1: this fold needs its `# end fold` before"),
        ("# fold: F\n# fold: G\n# end fold\n", "1: this fold needs its `# end fold` before"),
        ("x = 1\n# end fold\n", "2: `# end fold` has no `# fold: Label` above it"),
        ("# fold:\nx = 1\n# end fold\n", "1: a fold needs a label"),
        ("# part: a\nx = 1\n# part: a\ny = 2\n", "3: a second part named `a`"),
        ("# part: a\nx = 1\n# part: b\n\n", "3: the part `b` is empty"),
    ],
)
def test_markers_that_do_not_fit_fail_at_the_scripts_line(project, script, said):
    project.write("examples/a.py", script)
    project.write("a.md", fenced("", options='example="a.py"'))
    run = project.verify()
    assert run.status == 1
    assert f"a.py:{said}" in run.out


def test_of_the_markers_only_a_folds_label_is_translated(project):
    script = project.write(
        "examples/a.py",
        "import math\n# part: a\nfrom gettext import gettext as tr\n\n# One\n# part: b\n# Two\n"
        "# fold: Three\n# Four\nprint(tr('Five'))\n# end fold\n",
    )
    english = ["One", "Two", "Three", "Four", "Five"]
    assert [message.text for message in messages_of(script)] == english
    entries = (f'msgid "{text}"\nmsgstr "{text.upper()}"\n' for text in english)
    project.write("examples/locales/uz/a.po", "\n".join(entries))
    listing = script_listing("a.py", "uz", load_settings(project.root))
    assert listing.text == 'import math\n\n# ONE\n# TWO\n# FOUR\nprint("FIVE")\n'
    assert [(fold.name, fold.lines) for fold in listing.folds] == [("THREE", range(4, 6))]


def test_a_translation_shows_each_part_under_the_same_heading(project):
    project.write("pyproject.toml", LANGUAGES)
    project.write(
        "examples/a.py", "# part: square\nx = 3\n# part: use\nx *= x\n# part: show\nprint(x)\n"
    )
    project.write("docs/uz/a.md", walk())
    project.write("docs/zh/a.md", walk())
    assert project.run("confirm", "docs/uz/a.md").status == 0
    assert project.verify().status == 0
    project.write(
        "docs/zh/a.md", walk().replace(part("use"), "").replace("}\n\n", "}\n\n" + part("use"))
    )
    assert "the part `use` of a.py has no counterpart" in project.verify().out
