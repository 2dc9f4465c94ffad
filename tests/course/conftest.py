"""A small course to try commands on. Its quiz is the guide's example, which is so tested too."""

import json
import re
import shutil
from pathlib import Path
from unittest import mock

import nbgrader.api
import pytest
import sqlalchemy

from tossup_tools.grading import cli, notebook
from tossup_tools.grading.folder import Course
from tossup_tools.grading.marks import export
from tossup_tools.grading.marks.standing import Standing
from tossup_tools.grading.run.encoding import encode
from tossup_tools.grading.run.runner import Run, Runner
from tossup_tools.grading.variants import Assignment

BOOK = Path(__file__).parents[2] / "book"
ROSTER = """\
id,first name,last name,email
007,Zoë,Example,zoe@example.org
bob,=1+1,<b>Bold</b>,bob@example.org
cat,Cat,van Sample,cat@example.org
"""


@pytest.fixture(scope="session", autouse=True)
def compiled_once():
    """Each command would compile nbgrader's SQL afresh, and wait for the disk at each commit."""
    dialects, statements = {}, {}

    def create_engine(url, **options):
        cached = {"compiled_cache": statements}
        engine = sqlalchemy.create_engine(url, execution_options=cached, **options)
        engine.dialect = dialects.setdefault(engine.name, engine.dialect)  # It is in the key.
        sqlalchemy.event.listen(engine, "connect", lambda db, _: db.execute("PRAGMA synchronous=0"))
        return engine

    with mock.patch.object(nbgrader.api, "create_engine", create_engine):
        yield


@pytest.fixture
def no_picture(monkeypatch):
    """For tests that export again and again, and read only the tables."""
    monkeypatch.setattr(export, "chart", lambda standing: mock.Mock())


@pytest.fixture(scope="session")
def quiz(tmp_path_factory):
    guide = (BOOK / "instructors" / "new-questions.md").read_text("utf-8")
    path = tmp_path_factory.mktemp("questions") / "duel.py"
    path.write_text(re.search(r"```python\n(.*?)\n```\n", guide, re.DOTALL)[1], "utf-8")
    return Assignment(path)


@pytest.fixture(scope="session")
def released(tmp_path_factory, quiz):
    folder = tmp_path_factory.mktemp("template")
    (folder / "roster.csv").write_text(ROSTER, "utf-8")
    root = folder / "course"
    assert cli.main(["init", str(root), str(folder / "roster.csv")]) == 0
    manifest = json.loads((root / "course.json").read_text())
    (root / "course.json").write_text(json.dumps(manifest | {"seed": "a seed for tests"}))
    shutil.copy(quiz.path, root / "questions")
    assert cli.main(["release", "duel", "--course", str(root)]) == 0
    return root


class Desk:
    """An instructor's desk: a course with the quiz released, and an inbox."""

    def __init__(self, folder, capsys):
        self.root, self.inbox, self.capsys = folder / "course", folder / "inbox", capsys
        self.inbox.mkdir()

    @property
    def course(self):
        return Course(self.root)

    @property
    def standing(self):
        return Standing(self.course, "duel")

    def run(self, *words, status=0):
        self.capsys.readouterr()
        found = cli.main([*map(str, words), "--course", str(self.root)])
        said = "".join(self.capsys.readouterr())
        assert found == status, said
        return said

    def variant(self, student):
        return self.course.variant(self.course.assignment("duel"), student)

    def work(self, student, **answers):
        """A student's notebook, with the model answers unless others are given."""
        variant = self.variant(student)
        name = self.course.students[student].full_name
        answers = notebook.model_answers(variant) | answers
        return notebook.to_bytes(notebook.answered(variant, answers, name))

    def hand_in(self, name, data):
        (self.inbox / name).parent.mkdir(parents=True, exist_ok=True)
        (self.inbox / name).write_bytes(data)

    def collect(self, *options):
        return self.run("collect", "duel", self.inbox, *options)

    def submitted(self, student):
        path = self.course.path("submitted", student, "duel")
        return path.read_bytes() if path.exists() else None

    def files(self):
        return {path: path.read_bytes() for path in self.root.rglob("*") if path.is_file()}


@pytest.fixture
def desk(tmp_path, released, capsys):
    shutil.copytree(released, tmp_path / "course")
    return Desk(tmp_path, capsys)


@pytest.fixture
def in_process(monkeypatch):
    """Runs notebooks here, for tests of what is done with their marks. A process takes seconds."""

    def run(self, cells, wanted, *_):
        names, events = {}, []
        for cell, source in cells:
            try:
                exec(source, names)
            except (NameError, SyntaxError) as error:
                events.append({"error": repr(error), "cell": cell})
        found = {name: encode(kind, names[name]) for name, kind in wanted.items() if name in names}
        events += [{"answer": answer, "name": name, "cell": None} for name, answer in found.items()]
        return Run(events, finished=True)

    monkeypatch.setattr(Runner, "run", run)


@pytest.fixture(scope="session")
def marked(tmp_path_factory, released):
    """The same course after grading: 007 is right, bob rounds, and cat hands in nothing."""
    folder = tmp_path_factory.mktemp("graded")
    shutil.copytree(released, folder / "course")
    desk = Desk(folder, None)
    rounded = f'wins = "{float(desk.variant("bob").questions[1].key):.4f}"'
    desk.hand_in("a.ipynb", desk.work("007"))
    desk.hand_in("b.ipynb", desk.work("bob", wins=rounded, why="=2+2 <script>alert(1)</script>"))
    for words in (["collect", "duel", str(desk.inbox)], ["grade", "duel"]):
        assert cli.main([*words, "--course", str(desk.root)]) == 0
    return desk.root


@pytest.fixture
def graded(tmp_path, marked, capsys):
    shutil.copytree(marked, tmp_path / "course")
    return Desk(tmp_path, capsys)
