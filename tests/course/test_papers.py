"""Examinations on paper: their versions, what is printed, and the marks that come back."""

import csv
import json
import re
import shutil
import subprocess
from itertools import combinations
from pathlib import Path
from unicodedata import normalize

import openpyxl
import pytest
from bs4 import BeautifulSoup

from tossup.course import Exact, Step
from tossup.errors import TossupError
from tossup_tools.grading import cli
from tossup_tools.grading.exams import printing
from tossup_tools.grading.exams.booklet import Booklet, Row
from tossup_tools.grading.exams.exam import BOOKS_BANK, Exam, read_bank
from tossup_tools.grading.exams.steps import as_written, slips
from tossup_tools.grading.exams.versions import versions
from tossup_tools.grading.markdown import read
from tossup_tools.grading.students import Student
from tossup_tools.grading.variants import QuestionFile

GUIDE = Path(__file__).parents[2] / "book" / "instructors" / "exams.md"
QUIZ = r"""
from sympy import Rational
from tossup import End, Game
from tossup.course import *
from tossup.working import derive

TITLE = r"Quiz <i>50%</i> & \input{x}_#"

@problem("Sixes ~ <u>and</u> $5")
def sixes(pick):
    sides = pick("sides", [7, 11, 13])
    game = Game(lambda _, luck: End(luck.roll(sides) == luck.roll(sides) == 6), 0)
    yield f"A die has {sides} sides, costs $5 & is 100% <script>fair</script>. λ ≤ √2"
    yield Exact(name="both", title="Both", points=3, text="How likely are two sixes?",
        key=game.solve().chance(True), mistakes=[(Rational(2, sides), "SECRET: added.")],
        steps=[Step(1, "SECRET: independent."), Step(2, "So", f"(1/{sides})^2", of="P")])
    yield Written(name="why", title="SECRET title", points=2, text="Why?",
        rubric=[(2, "SECRET rubric")], model="SECRET model")

@problem("Waiting")
def waiting(pick):
    sides = pick("sides", [17, 19])
    game = Game(lambda state, luck: End(1) if luck.roll(sides) == 1 else state, 0)
    yield Exact(name="both", title="Wait", points=5, text=f"How long, with {sides} sides?",
        key=game.solve().turns, chance=False, working=lambda: derive(game, length="turns"))
"""
KINDS = r"""
from tossup.course import *
TITLE = "Kinds"
def questions(pick):
    yield "Before any heading."
    yield "## First\n\n| $x$ | b |\n| - | - |\n| 1 | 2 |"
    yield "3. [x] one\n4. two\n\n```\nif a:\n  b\n```"
    common = dict(title="T", points=1, text="Ask.")
    yield Chances(name="a", key={"H_": "1/3", 1: "2/3"}, **common,
        steps=[Step(1, "So", {"H_": "1/3", 1: "1 - 1/3"})])
    yield Matrix(name="b", key=[["1/3", "2/3"], [1, 0]], states=["wet", "dry"], **common,
        steps=[Step(1, "So", [["1/3", "1 - 1/3"], [1, 0]])])
    yield Equations(name="c", unknowns=["W"], key=["W = 1 + W/2"], model='c = ["W = 2"]', **common)
    yield "## Second"
    yield Choice(name="d", options=["yes", "no"], key="no", mistakes={"yes": "Nay."}, **common,
        steps=[Step(1, "So", "no")])
    yield Approximate(name="e", key="1 - Phi(1)", tolerance=0.005, **common,
        steps=[Step(1, "So", "1 - 0.8413")])
    yield Exact(name="f", key="Phi(1)", **common, steps=[Step(1, "So", "1 - Phi(-1)")])
    yield Exact(name="g", key=10, chance=False, **common,
        steps=[Step(1, "So", " + ".join(["(1/2) * 1"] * 20))])
"""


@pytest.fixture
def exam(desk):
    (desk.root / "questions" / "quiz.py").write_text(QUIZ, "utf-8")
    return desk


def words(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser").body.get_text()


def printed(desk):
    found = [*desk.root.glob("papers/*/*"), *desk.root.glob("schemes/*/*")]
    return {path.name: path.read_bytes() for path in found}


def edit(desk, old, new):
    path = desk.root / "questions" / "quiz.py"
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def test_a_paper_has_no_key_and_its_scheme_has_the_working_in_its_numbers(exam):
    exam.run("paper", "quiz", "--versions", 3)
    for letter in "ABC":
        paper = exam.root / f"papers/quiz/quiz-version-{letter}.html"
        scheme = exam.root / f"schemes/quiz/quiz-scheme-{letter}.tex"
        sides = int(re.search(r"A die has (\d+)", words(paper))[1])
        for file in (paper, paper.with_suffix(".tex")):
            assert "SECRET" not in file.read_text("utf-8")
        assert str(sides**2) not in words(paper)
        assert f"Version {letter}" in words(paper) and "[3]" in words(paper)
        assert rf"P = \left(\frac{{1}}{{{sides}}}\right)^{{2}} = " in scheme.read_text("utf-8")
        for said in ("independent", "added", "rubric", "model", "Gather it on the left"):
            assert said in words(scheme.with_suffix(".html")) and said in scheme.read_text("utf-8")


def test_names_and_wording_stay_text(exam):
    exam.run("paper", "quiz", "--each")
    page = exam.root / "papers/quiz/quiz-bob.html"
    assert not BeautifulSoup(page.read_text("utf-8"), "html.parser").select("script, i, b, u, link")
    for text in ("=1+1 <b>Bold</b> (bob)", r"<i>50%</i> & \input{x}_#", "$5 & is 100% <script>"):
        assert text in words(page)
    assert r"50\%</i> \& \textbackslash{}input\{x\}\_\#" in page.with_suffix(".tex").read_text()


def test_versions_differ_as_much_as_they_can_until_they_run_out(exam):
    quiz = Exam(exam.root / "questions" / "quiz.py")
    for seed in "abc":
        made = [tuple(version.picked.values()) for version in versions(quiz, seed, 6)]
        assert len(set(made)) == 6 and len({first for first, _ in made[:3]}) == 3
        assert [tuple(version.picked.values()) for version in versions(quiz, seed, 2)] == made[:2]
    assert "only 6 different variants" in exam.run("paper", "quiz", "--versions", 7, status=1)
    assert not printed(exam)


def test_variants_are_counted_by_what_a_student_reads(tmp_path):
    (path := tmp_path / "q.py").write_text(
        "from tossup.course import Exact\nTITLE = ''\ndef questions(pick):\n"
        "    a = pick('a', [1, 2, 3])\n    b = pick('b', range(a))\n    pick('unseen', 'xy')\n"
        "    yield Exact(name='x', title='', points=1, text=f'{a} {b}', key=0)"
    )
    made = versions(Exam(path), "seed", 6)
    assert all(one.questions != other.questions for one, other in combinations(made, 2))
    with pytest.raises(TossupError, match="has only 6 different"):
        versions(Exam(path), "seed", 7)


def test_the_same_command_gives_the_same_papers_and_a_late_student_changes_none(exam):
    exam.run("paper", "quiz", "--each")
    before = printed(exam)
    shutil.rmtree(exam.root / "papers")
    exam.run("paper", "quiz", "--each")
    assert printed(exam) == before
    (late := exam.inbox / "late.csv").write_text("id,name\nabe,Abe Late\n")
    exam.run("roster", late)
    exam.run("drop", "007")
    exam.run("paper", "quiz", "--each")
    changed = {name for name, data in printed(exam).items() if before.get(name, data) != data}
    assert changed == {"everybody.html"} and "quiz-abe.html" in printed(exam)
    assert "another version" in exam.run("paper", "quiz", "--each", "--versions", 2, status=1)


def test_edited_latex_and_printed_numbers_are_not_replaced_unasked(exam):
    exam.run("paper", "quiz", "--versions", 3)
    (mine := exam.root / "papers/quiz/quiz-version-A.tex").write_text("mine")
    (sheet := exam.root / "marking/quiz/paper.csv").write_text("typed")
    assert "changed by hand" in exam.run("paper", "quiz", "--versions", 3, status=1)
    edit(exam, "[17, 19]", "[23, 29]")
    assert "numbers have changed" in exam.run("paper", "quiz", "--versions", 2, status=1)
    assert mine.read_text() == "mine"
    exam.run("paper", "quiz", "--versions", 2, "--force")
    assert mine.read_text() != "mine" and sheet.read_text() == "typed"
    assert not [name for name in printed(exam) if "-C." in name]


@pytest.mark.parametrize(
    "old, new, said",
    [
        ("TITLE =", "QUESTIONS = ['sixes', 'two_supplier']\nTITLE =", "Is it 'two_suppliers'?"),
        ("TITLE =", "QUESTIONS = ['sixes', 'sixes']\nTITLE =", "listed twice"),
        ("TITLE =", "QUESTIONS = 'sixes'\nTITLE =", "must list names"),
        ("TITLE =", "QUESTIONS = []\nTITLE =", "must list names"),
        ("TITLE =", "MINUTES = 'an hour'\nTITLE =", "must be a number"),
        ("chance=False,", "computer=True,", "computer is needed for both (Wait)"),
        ("})^2", "})^3", "the steps of both end in"),
        ("key=game.solve().turns", "key=3", "the working of both ends in"),
        ("Step(2,", "Step(1,", "must add up to its 3 points"),
        ('"Why?"', r'r"Why $\nonsense$?"', "cannot be typeset"),
        ('"Why?"', '"Why $50% x$?"', "cannot be typeset"),
        ('"Why?"', r'"Why $\frac12$?"', "cannot be typeset"),
    ],
)
def test_a_faulty_examination_is_refused(exam, old, new, said):
    edit(exam, old, new)
    assert said in exam.run("paper", "quiz", "--versions", 1, status=1)
    assert not printed(exam)


def test_a_design_or_no_versions_is_refused(exam):
    assert "shot (Out of paint)" in exam.run("paper", "duel", "--versions", 1, status=1)
    assert "--versions N" in exam.run("paper", "quiz", status=1)
    with pytest.raises(SystemExit):
        exam.run("paper", "quiz", "--versions", 0)


def test_an_examination_is_never_released_or_published(exam, tmp_path):
    assert "is an examination" in exam.run("release", "quiz", status=1)
    (source := tmp_path / "source").mkdir()
    shutil.copy(exam.root / "questions" / "quiz.py", source)
    assert cli.main(["practice", str(source), str(tmp_path / "site")]) == 1
    assert not (tmp_path / "site").exists()


def test_a_step_is_checked_against_its_own_key():
    def faults(key):
        steps = [Step(0, "", {0: "1/4", 1: "3/4"}, key=key), Step(1, "", "1/2")]
        return list(slips(Exact(name="x", title="", points=1, text="", key="1/2", steps=steps)))

    assert faults({0: "1/4", 1: "3/4", 2: 0}) == []
    assert "step 1 of x" in faults({0: "3/4", 1: "1/4"})[0]


@pytest.mark.parametrize(
    "formula, latex",
    [
        ("1 - (2 - 3)", r"1 - \left(2 - 3\right)"),
        ("2 * (1/3) * -x", r"2 \times \frac{1}{3} \left(-x\right)"),
        ("(-2)^2 - -2^2", r"\left(-2\right)^{2} - \left(-2^{2}\right)"),
        ("(2^3)^(1/2)", r"\left(2^{3}\right)^{1/2}"),
        ("(1/2) * x / (3/4)^2", r"\frac{1/2 \times x}{\left(3/4\right)^{2}}"),
        ("factorial(n - 1) * binomial(5, 2)", r"\left(n - 1\right)! \binom{5}{2}"),
    ],
)
def test_a_formula_is_printed_as_it_was_written(formula, latex):
    assert as_written(formula) == latex


def test_the_bank_reaches_an_older_folder_and_keeps_edits(exam):
    shutil.rmtree(exam.root / "bank")
    (exam.root / "records" / "bank.json").unlink()
    (exam.root / "bank").mkdir()
    for path in BOOKS_BANK.glob("*.py"):
        if path.name != "1-foundations.py":
            (exam.root / "bank" / path.name).write_text("# mine")
    assert re.search(r"two_suppliers +conditioning +12 +10 +Total", exam.run("bank"))
    assert (exam.root / "bank" / "7-continuous.py").read_text() == "# mine"


def test_the_guides_examples_print(desk):
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", GUIDE.read_text(), re.DOTALL)):
        (desk.root / "questions" / f"example{number}.py").write_text(code, "utf-8")
        desk.run("paper", f"example{number}", "--versions", 2)
    assert len(printed(desk)) == 16


@pytest.fixture
def every_kind(exam):
    (exam.root / "questions" / "kinds.py").write_text(KINDS, "utf-8")
    exam.run("paper", "kinds", "--versions", 1)
    return exam.root


def test_every_kind_is_typeset(every_kind):
    paper = words(every_kind / "papers/kinds/kinds-version-A.html")
    for said in ("Question 2. Second", "Before any", "order: wet, dry", "to within 0.005", "2(d)"):
        assert said in paper
    scheme = words(every_kind / "schemes/kinds/kinds-scheme-A.html")
    assert "\\" not in scheme and "erf" not in scheme and "(a) Nay." in scheme


def test_a_long_formula_is_cut_only_outside_its_brackets():
    term = r"\frac{1 + 2}{3} \left(4 - 5\right) \{6\} "
    assert printing._pieces(f"{term}+ {term}= {term}") == [term, f"+ {term}", f"= {term}"]


@pytest.mark.slow
def test_the_latex_compiles_with_the_version_on_every_page(exam, every_kind, unavailable):
    if not (shutil.which("xelatex") and shutil.which("pdftotext")):
        unavailable("xelatex and pdftotext must be on PATH.")
    exam.run("paper", "quiz", "--each", "--versions", 1)
    (exam.root / "questions" / "all.py").write_text(f"QUESTIONS = {list(read_bank(BOOKS_BANK))}")
    exam.run("paper", "all", "--versions", 1)
    for name in (
        "papers/quiz/quiz-bob",
        "schemes/quiz/quiz-scheme-A",
        "schemes/kinds/kinds-scheme-A",
        "schemes/all/all-scheme-A",
    ):
        path = every_kind / f"{name}.tex"
        log = subprocess.run(
            ["xelatex", "-halt-on-error", path], cwd=path.parent, capture_output=True
        )
        assert log.returncode == 0 and b"Overfull" not in log.stdout, log.stdout.decode()
        text = subprocess.check_output(["pdftotext", path.with_suffix(".pdf"), "-"], text=True)
        assert all("Version A" in page for page in text.split("\f")[:-1])


NAME = "Γιώργος Παπαδόπουλος Мария Иванова Nguyễn Łąka Ștefǎn"


@pytest.mark.slow
def test_the_latex_compiles_with_names_in_other_alphabets(exam, unavailable):
    if not (shutil.which("xelatex") and shutil.which("pdftotext")):
        unavailable("xelatex and pdftotext must be on PATH.")
    exam.course.enrol([Student("x", "", NAME)])
    exam.run("paper", "quiz", "--each", "--versions", 1)
    folder = exam.root / "papers/quiz"
    assert (folder / "DejaVuSerif.ttf").exists() and not list(exam.root.glob("schemes/*/*.ttf"))
    log = subprocess.run(["xelatex", "-halt-on-error", "quiz-x"], cwd=folder, capture_output=True)
    assert log.returncode == 0, log.stdout.decode()
    text = subprocess.check_output(["pdftotext", folder / "quiz-x.pdf", "-"], encoding="utf-8")
    assert set(NAME.split()) <= set(normalize("NFC", text).split())


def test_a_formula_keeps_its_comma_and_its_primes_their_size():
    rows = [Row(list(read("So $x$ gives ($G''(1)$), the $n$th.")))]
    page = BeautifulSoup(printing.html([Booklet("", "", "A", rows)]), "html.parser")
    kept = page.select("[style='white-space:nowrap']")
    assert [each.text for each in kept] == ["(G″(1)),", "nth."]
    assert not page.find("msup")


def test_a_variant_of_a_problem_is_solved_once_for_all_versions(exam, monkeypatch):
    paper, runs, run = Exam(exam.root / "questions/quiz.py"), [], QuestionFile.run
    monkeypatch.setattr(QuestionFile, "run", lambda *given: runs.append(1) or run(*given))
    for version in versions(paper, "seed", 6):
        sixes, waiting = (each.asked[0].question.key for each in version.questions)
        assert 1 / sixes == int(version.picked["sixes/sides"]) ** 2
        assert waiting == int(version.picked["waiting/sides"])
    assert len(runs) == 3 + 2


HEAD = "id,name,version,Q1a (3),Q1b (2),Q2 (5),comment\n"


@pytest.fixture(scope="module")
def with_papers(tmp_path_factory, released):
    root = shutil.copytree(released, tmp_path_factory.mktemp("sat") / "course")
    (root / "questions" / "quiz.py").write_text(QUIZ, "utf-8")
    assert cli.main(["paper", "quiz", "--versions", "2", "--course", str(root)]) == 0
    return root


@pytest.fixture
def sat(desk, with_papers):
    shutil.copytree(with_papers, desk.root, dirs_exist_ok=True)
    return desk


def mark(desk, text, *options, status=0, sheet="paper.csv"):
    (desk.root / "marking/quiz" / sheet).write_text(text, "utf-8")
    return desk.run("marks", "quiz", *options, status=status)


def exported(desk, system="plain"):
    with (desk.root / f"export/quiz-{system}.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def totals(desk):
    desk.run("export", "quiz")
    return [row["quiz"] for row in exported(desk)]


def test_marks_reach_the_exports_and_nobody_gets_a_silent_zero(sat):
    assert (sat.root / "marking/quiz/paper.csv").read_text("utf-8-sig").startswith(HEAD)
    assert "No marks are in" in sat.run("export", "quiz", status=1)
    said = mark(sat, HEAD + "7,,b,3,1.5,0,<b>Good</b>\nbob,,Absent\ncat,,A,3,,5\n")
    assert "Absent, so with no mark: bob" in said and "for Q1b" in said
    assert totals(sat) == ["4.5", "", ""]
    assert [row["quiz"] for row in exported(sat, "canvas")] == ["10", "4.5"]
    assert len(exported(sat, "moodle")) == 1
    sat.run("feedback", "quiz")
    page = sat.root / "feedback/007/quiz/quiz.html"
    assert all(each in words(page) for each in ("4.5 of 10", "version B", "<b>Good</b>", "1b."))
    assert "SECRET" not in words(page)
    sat.run("adjust", "quiz", "007", "1", "A misprint")
    assert exported(sat)[0]["quiz"] == "5.5" and "5.5 of 10" in words(page)


@pytest.mark.parametrize(
    "text",
    [
        "Quiz marks;;\n\nStudent ID;Version;1a;1b;2\n007;a;2,5;2;4\n;;;;\nMean;;2,5;2;4\n",
        "id\tversion\tQ1 (5)\tQuestion 2\tTotal (10)\n007\tVersion A\t4.50\t4\t8.5\nbob\t\t\t\t0\n",
        "id,version,2,1(b),Q1 (a) /3,Q1,Seat\n007,A,4,2,2.5,4.5,12\n",
    ],
)
@pytest.mark.usefixtures("no_picture")
def test_a_sheet_as_people_type_it(sat, text):
    mark(sat, text)
    assert totals(sat) == ["8.5", "", ""]


@pytest.mark.usefixtures("no_picture")
def test_markers_share_the_questions_between_sheets(sat):
    book = openpyxl.Workbook()
    for row in (["id", "version", "Q2"], [7, "A", 4.5], ["cat", "B", 1]):
        book.active.append(row)
    book.save(sat.root / "marking/quiz/paper-q2.xlsx")
    mark(sat, "id,version,Q1a,Q1b,Q1\n007,A,1,2,\ncat,B,,,5\n")
    assert totals(sat) == ["7.5", "", "6"]
    assert [row["q1"] for row in exported(sat)] == ["3", "", "5"]


@pytest.mark.parametrize(
    "row, said",
    [
        ("cat,,A,4,0,0", "Q1a: 4 is more than the 3"),
        ("cat,,A,-1,0,0", "not a mark"),
        ("cat,,A,01-Feb,0,0", "not a mark"),
        ("cat,,A,nan,0,0", "not a mark"),
        ("cat,,Z,1,0,0", "no version 'Z'"),
        ("cat,,,1,0,0", "version is missing"),
        ("cat,,absent,1,0,0", "absent, but has marks"),
        ("dog,,A,1,0,0", "No student has the id"),
        ("007,,A,2,1,1", "another row"),
        ("cat,Zoë Example,A,1,0,0", "sorted apart"),
        ("cat,,A,1,5,1,0,ok", "more cells than headings"),
    ],
)
def test_a_bad_row_is_named_and_stops_them_all(sat, row, said):
    message = mark(sat, f"{HEAD}007,,A,1,1,1\n{row}\n", status=1)
    assert said in message and "paper.csv, row 3" in message
    assert not sat.course.record("quiz", "paper-marks")


@pytest.mark.parametrize(
    "text, said",
    [
        ("id,version,Q1a,Q1b,Q1\n007,A,1,1,3", "its parts come to 2"),
        ("id,version,Q1,Q2,total\n007,A,1,1,3", "the marks come to 2"),
        ("id,version,Q1,Q2,total\n007,A,,,3", "the marks come to 0"),
        ("id,version,Q1 (9)\n007,A,1", "worth 5"),
        ("id,version,Q3\n007,A,1", "not on the paper"),
        ("id,version,Q1,1\n007,A,1,1", "two columns"),
        ("id,Q1\n007,1", "needs columns"),
    ],
)
def test_a_sheet_that_does_not_add_up_or_fit_is_refused(sat, text, said):
    assert said in mark(sat, text, status=1)


@pytest.mark.usefixtures("no_picture")
def test_a_mark_changes_only_when_forced_and_holds_the_paper_still(sat):
    mark(sat, HEAD + "007,,A,1,1,1\n")
    assert "Took in 0" in sat.run("marks", "quiz")
    assert "was 1. Add --force" in mark(sat, HEAD + "007,,A,2,1,1\n", status=1)
    assert "emptied" in mark(sat, HEAD + "007,,A,,1,1\n", status=1)
    assert totals(sat)[0] == "3"
    mark(sat, HEAD + "007,,A,2,1,1\n", "--force")
    assert exported(sat)[0]["quiz"] == "4"
    edit(sat, "Why?", "Why so?")
    sat.run("paper", "quiz", "--versions", 2)
    edit(sat, "points=5", "points=6")
    assert "has marks already" in sat.run("paper", "quiz", "--versions", 2, "--force", status=1)
    assert totals(sat)[0] == "4"


def test_a_damaged_record_is_named(sat):
    (sat.root / "records/quiz/paper.json").write_text(json.dumps({"title": "Quiz"}))
    assert "paper.json is damaged" in sat.run("status", "quiz", status=1)
