"""The checker from a notebook and from the page, and its messages about code that does not run."""

import doctest
import functools
import gc
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import attention.check
import attention.numpy
from attention.check import _diagnose, _watch, check
from attention.check._compare import agrees
from attention.check._explain import predict
from attention.check._slips import Slips
from attention.check._tasks import TASKS
from attention.check.page import grade, lesson_links

RIGHT = """import numpy as np
def softmax(x):
    return np.exp(x - np.logaddexp.reduce(x, -1, keepdims=True))
"""


def test_the_docstring_is_true():
    assert doctest.testmod(attention.check) == (0, 4)


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
def test_a_model_with_no_slips_is_the_right_answer(task):
    for probe in task.probes:
        with np.errstate(invalid="ignore"):
            prediction = predict(task, Slips(), probe)
        assert not any(np.isnan(part).any() for part in prediction)
        assert agrees(task.right_result(probe), prediction)


def test_a_report_reads_well_in_a_notebook():
    assert check(attention.numpy.softmax, "softmax")
    report = check(functools.partial(attention.numpy.softmax, axis=0), "softmax", language="zh")
    assert (bool(report), report.ok, report.mistakes) == (False, False, ["softmax-axis"])
    assert repr(report) == str(report) == report.text
    assert "请重读第 1 课" in report.text


def test_bad_arguments_raise_value_error():
    with pytest.raises(ValueError, match="padding-mask"):
        check(np.exp, "sofmax")
    with pytest.raises(ValueError, match=r"attention\(query, key, value, mask\)"):
        check(lambda q, k, v: v, "attention")


def test_the_callers_process_is_left_as_it_was(capsys):
    before = sys.gettrace(), sys.stdout, np.geterr()
    check(lambda x: print(x) or np.log(-x), "softmax")
    assert (sys.gettrace(), sys.stdout, np.geterr()) == before
    assert capsys.readouterr() == ("", "")


def test_each_of_two_mistakes_is_shown_on_an_input_of_its_own():
    def mine(query, key, value, mask):
        weights = attention.numpy.softmax(query @ key.swapaxes(1, 2))
        return (weights if mask is None else weights * mask) @ value

    _, masking, scaling = check(mine, "attention", language="en").text.split("\n\n")
    assert "mask = [[[True, False]]]\n   Yours: [[[5]]]\n   Right: [[[10]]]" in masking
    assert "[no-scale]" in scaling
    assert "mask =" not in scaling


@pytest.fixture
def no_collection():
    # On a full stack, the callback that hypothesis leaves with the collector raises.
    gc.disable()
    yield
    gc.enable()


@pytest.mark.usefixtures("no_collection")
@pytest.mark.parametrize(
    ("body", "messages"),
    [
        ("    return (x", ["cannot read", "Line 2: return (x"]),
        ("\xa0\xa0\xa0\xa0return x", ["no-break space", "Line 2: return x"]),
        ("    return\u200b x", ["invisible", "Line 2"]),
        ("    return abs（x）", ["keyboard", "Line 2"]),
        ("    y = x\n\treturn y", ["cannot read", "Line 3"]),
        ("    return x\0", ["cannot read"]),
        ("    y = x\n    return z", ["[exception]", "Line 3: return z", "NameError", "spelling"]),
        ("    return softmax(x)", ["[exception]", "Line 2", "RecursionError"]),
        ("    import json\n    json.dumps([[0]], indent=1)\n    return softmax(x)", ["Line 4"]),
        ("    return again(x)\ndef again(x):\n    y = x\n    return again(y)", ["Line 5"]),
        ("    raise SystemExit", ["[exception]", "Line 2"]),
        ("    y = x\n    print(y)", ["[no-result]", "Line 3: print(y)"]),
        ("    x *= 2\n    return x", ["[changed-input]", "Line 2: x *= 2"]),
        ("    while True: pass", ["[endless-loop]", "Line 2: while True"]),
        ("    while x is x:\n        print(x)", ["[endless-loop]", "Line "]),
        ("    return 'a'", ["[unknown]", "Yours: 'a'"]),
        ("    return x[None]", ["[unknown]", "should be (1, 1)"]),
    ],
)
def test_broken_code_gets_a_plain_message_with_its_line(monkeypatch, body, messages):
    if "[endless-loop]" in messages:
        monkeypatch.setattr(_watch, "TIME_LIMIT", 0.1)
    passed, report = grade(f"def softmax(x):\n{body}\n", "softmax", "en")
    assert not passed
    assert "Traceback" not in report
    assert all(message in report for message in messages), report


COLLECTING = """import gc, sys
from attention.check.page import grade
source = "def softmax(x):\\n import json\\n json.dumps([[0]], indent=1)\\n return softmax(x)"
grade(source, "softmax", "en")
gc.callbacks.append(lambda phase, info: None)
sys.setrecursionlimit(60)
for threshold in range(1, 9):
    gc.set_threshold(threshold, 10**6)
    print(grade(source, "softmax", "en")[1])
"""


def test_endless_recursion_is_reported_when_garbage_is_collected_on_the_full_stack():
    # In Python's development mode, a call of a freed trace function is sure to crash.
    command = [sys.executable, "-X", "dev", "-c", COLLECTING]
    reports = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert reports.count("Line 4: return softmax(x)\n   RecursionError") == 8


def test_a_missing_function_points_at_the_ones_that_are_there():
    _, report = grade("\ndef helper(x):\n    return x[0]\n", "softmax", "uz")
    assert "softmax nomli funksiya yo'q" in report
    assert "2-qator: def helper(x):" in report


def test_a_function_under_another_name_is_checked():
    assert grade(RIGHT.replace("softmax", "weights_of"), "softmax", "en")[0]
    assert "[unknown]" in grade("def my_softmax(x):\n    return x[0]\n", "softmax", "en")[1]


@pytest.mark.parametrize(
    ("task", "source"),
    [
        ("softmax", "from attention.numpy import softmax"),
        ("rope", "import attention.numpy as a\ndef rope(x, p): return a.rope(x, p) + 0"),
        ("attention", "from attention.numpy import scaled_dot_product_attention as f\n"
         "attention = lambda q, k, v, m: f(q, k, v, mask=m)"),
        ("layer-norm", "from attention.torch import layer_norm"),
        ("attention", "from attention.numpy import scaled_dot_product_attention as attention"),
        ("multi-head", "from attention.torch import MultiHeadAttention\n"
         "class MyAttention(MultiHeadAttention): pass"),
        ("top-p", "from attention.check._tasks import TASKS\ntop_p = TASKS['top-p'].answer"),
    ],
)  # fmt: skip
def test_the_packages_own_solution_is_refused(task, source):
    if "attention.torch" in source:
        pytest.importorskip("torch")
    passed, report = grade(source, task, "en")
    assert not passed
    assert "[borrowed-answer]" in report


def test_a_plain_crash_needs_no_search_and_shows_a_mask_of_none(monkeypatch):
    monkeypatch.setattr(_diagnose, "explain", None)
    source = "def attention(q, k, v, mask):\n    return v if {}else v\n"
    assert "Line 2" in (report := grade(source.format("mask "), "attention", "en")[1])
    assert "is not None" in report
    assert "mask = None" in grade(source.format("mask.missing "), "attention", "en")[1]


def test_a_search_that_runs_out_of_time_says_unknown(monkeypatch):
    monkeypatch.setattr(_diagnose, "SEARCH_LIMIT", 0)
    assert check(np.exp, "softmax").mistakes == ["unknown"]


def test_the_page_can_link_the_lesson_that_a_report_names():
    _, report = grade("def softmax(x):\n    return None\n", "softmax", "zh")
    assert lesson_links("zh")[report.splitlines()[-1].strip()] == "lessons/02-*"


@pytest.mark.parametrize("language", ["en", "uz", "zh"])
def test_the_lesson_with_no_number_is_named_by_its_title(language):
    _, report = grade("def attention_backward(g, x, a): pass", "attention-backward", language)
    line = report.splitlines()[-1].strip()
    assert lesson_links(language)[line] == "lessons/backpropagation*"
    assert not re.search(r"\d", line)


def test_an_early_task_keeps_to_what_its_reader_has_met():
    def wrong_axis(logits, answers):
        return -np.log(attention.numpy.softmax(logits, 0)[range(len(answers)), answers]).mean()

    def unscaled(query, key, prices):
        return attention.numpy.softmax(query @ key.T) @ prices.T

    report = check(wrong_axis, "cross-entropy", language="en")
    assert report.mistakes == ["softmax-axis"]
    assert "Reread lesson 0" in report.text
    assert "query" not in report.text
    assert "Reread lesson 1" in check(unscaled, "soft-lookup", language="en").text


def test_one_number_that_fits_a_mistake_is_no_diagnosis():
    task = TASKS["cross-entropy"]
    constant = -task.answer(*task.probes[0])
    assert check(lambda logits, answers: constant, "cross-entropy").mistakes == ["unknown"]


@pytest.mark.parametrize("name", ["encoder-layer", "greedy-decode", "teacher-forcing"])
def test_a_function_passed_to_the_reader_is_the_code_that_is_shown(name):
    names = {"np": np, "attention": lambda *a: attention.numpy.scaled_dot_product_attention(*a)[0]}
    given, data = sorted(TASKS[name].probes[0][:2], key=callable, reverse=True)
    assert np.array_equal(eval(repr(given), names)(data), given(data))


@pytest.mark.parametrize("language", ["uz", "zh"])
def test_lessons_have_the_titles_of_the_sites_menu(language):
    config = (Path(__file__).parents[3] / "mkdocs.yml").read_text("utf-8").replace("\u02bb", "'")
    for line, page in lesson_links(language).items():
        entry = re.search(rf"- (.*): {page[:-1]}", config)
        assert entry, f"the menu has no {page}"
        chinese = re.search(rf"{re.escape(entry[1])}: (?!lessons/)(.*)", config)[1]
        title = re.sub(r"^\d+\. ", "", {"uz": entry[1], "zh": chinese}[language])
        assert re.split(": |：", line, maxsplit=1)[1] == title


def test_code_outside_the_function():
    passed, report = grade("raise SystemExit\nsoftmax = open", "softmax", "en")
    assert not passed
    assert "if __name__ == '__main__':" in report

    passed, report = grade("import no_such_module\n" + RIGHT, "softmax", "en")
    assert passed
    assert "Line 1: import no_such_module\nModuleNotFoundError" in report

    passed, report = grade(RIGHT + "assert 1 == 2\n", "softmax", "en")
    assert passed
    assert "Line 4: assert 1 == 2" in report

    quiet_endings = "raise SystemExit\n", "if __name__ == '__main__':\n    1 / 0\n"
    for ending in quiet_endings:
        assert grade(RIGHT + ending, "softmax", "en") == grade(RIGHT, "softmax", "en")


def test_the_pages_grader_needs_numpy_alone():
    code = (
        "import sys; from attention.check.page import grade\n"
        "assert 'NameError' in grade('import numpy\\ndef softmax(x): y', 'softmax', 'zh')[1]\n"
        "assert not {'torch', 'babel', 'rich', 'subprocess'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_function_of_tensor_methods_needs_no_import():
    pytest.importorskip("torch")
    code = (
        "from attention.check.page import grade\n"
        "assert grade('def softmax(x): return x.softmax(-1)', 'softmax', 'en')[0]"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
