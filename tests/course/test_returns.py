"""Feedback goes back in one zip, named as Canvas and Moodle need it."""

import io
import re
import zipfile

import nbformat
import pytest

from tossup_tools.files import zipped

pytestmark = pytest.mark.usefixtures("in_process")


def entries(desk, system):
    with zipfile.ZipFile(desk.root / f"export/duel-{system}-feedback.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def grade_and_mark(desk, *students):
    desk.collect()
    desk.run("grade", "duel")
    rows = "".join(f"{student},why,2,``` <b>Good</b>\n" for student in students)
    (desk.root / "marking/duel/mine.csv").write_text(f"student,question,mark,comment\n{rows}")
    desk.run("marks", "duel", desk.root / "marking/duel/mine.csv")
    return desk.run("feedback", "duel")


def test_canvas_gets_a_file_of_the_type_that_was_handed_in(desk):
    desk.hand_in("examplezoe_4101_900_duel.ipynb", desk.work("007", why="A draft."))
    desk.hand_in("examplezoe_LATE_4101_950_duel-1.ipynb", desk.work("007"))
    desk.hand_in("vansamplecat_4103_902_work.zip", zipped({"duel.ipynb": desk.work("cat")}))
    said = grade_and_mark(desk, "007", "cat")
    files = entries(desk, "canvas")
    assert "leaves out" not in said
    # Canvas takes the first two numbers between underscores for the user and the attachment.
    numbers = [[part for part in name.split("_") if part.isdigit()] for name in files]
    assert numbers == [["4101", "950"], ["4103", "902"]]
    page, archive = files.values()
    book = nbformat.reads(page.decode(), 4)
    nbformat.validate(book)
    text = "\n".join(cell.source for cell in book.cells)
    assert "**8 of 8**" in text
    assert re.search(r"(`{4,})text\n``` <b>Good</b>\n\1", text)
    assert zipfile.ZipFile(io.BytesIO(archive)).namelist() == ["duel-feedback.html"]


@pytest.mark.usefixtures("no_picture")
def test_moodle_gets_the_final_pages_and_the_worksheet(desk, tmp_path):
    desk.hand_in("Zoë Example_51_assignsubmission_file/duel.ipynb", desk.work("007"))
    desk.hand_in("Cat van Sample_52_assignsubmission_file_/duel.ipynb", desk.work("cat"))
    assert "leaves out cat" in grade_and_mark(desk, "007")
    page = desk.course.path("feedback", "007", "duel", ".html").read_bytes()
    assert entries(desk, "moodle") == {
        "Zoë Example_51_assignsubmission_file/duel-feedback.html": page
    }
    (tmp_path / "sheet.csv").write_text(
        "Identifier,Status,Grade,Maximum grade,Last modified (grade)\n"
        "Participant 52,,,8.00,-\nParticipant 51,,,8.00,-\n"
    )
    desk.run("export", "duel", "--worksheet", tmp_path / "sheet.csv")
    filled = (desk.root / "export/duel-moodle-worksheet.csv").read_text().splitlines()
    assert filled[1:] == ["Participant 51,,8,8.00,-"]
    assert "from an earlier export" in desk.run("export", "duel")


def test_feedback_never_goes_to_another_uploader(desk):
    desk.hand_in("vansamplecat_4103_902_duel.ipynb", desk.work("007"))
    desk.collect("--student", "007")
    (desk.inbox / "vansamplecat_4103_902_duel.ipynb").rename(desk.inbox / "007.ipynb")
    grade_and_mark(desk, "007")
    assert not list(desk.root.glob("export/*.zip"))
