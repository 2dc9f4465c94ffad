"""The buttons that follow from the repository's address, and what Colab is given."""

import os
import re
import subprocess
import sys
import tarfile
from pathlib import Path

import nbformat
import pytest
import stored
import yaml
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tossup import TossupError
from tossup_tools.publish import contents, staging
from tossup_tools.publish.editor.colab import plain_markdown
from tossup_tools.publish.normalise import LANGUAGE
from tossup_tools.publish.repository import read_repository
from tossup_tools.publish.site.build import build
from tossup_tools.publish.site.downloads import PROGRAM

ROOT = Path(__file__).parents[2]
URL = "https://github.com/someone/games"
COLAB = "https://colab.research.google.com/github/someone/games/blob/tossup-colab"


def buttons(page):
    navs = "".join(re.findall(r"(?s)<nav\b.*?</nav>", page.read_text("utf-8")))  # Quick to parse.
    links = BeautifulSoup(navs, "html.parser").select("nav.launch a")
    return {link.text: link["href"] for link in links}


def repository(folder, url, **more):
    (folder / "_config.yml").write_text(yaml.safe_dump({"repository": {"url": url, **more}}))
    return read_repository(folder)


@pytest.fixture(scope="module")
def linked(tmp_path_factory):
    """The site of a one-page book whose address is set."""
    book = tmp_path_factory.mktemp("linked")
    config = yaml.safe_load((ROOT / "_config.yml").read_text("utf-8"))
    config.update(logo="", html={}, repository={"url": f"{URL}.git", "branch": "spring/2027"})
    (book / "_config.yml").write_text(yaml.safe_dump(config))
    staging.configure(book, tossup_lite=False)
    (book / "_toc.yml").write_text("format: jb-book\nroot: book/coin\n")
    cells = [
        new_markdown_cell("# A coin\n\n[Again](coin.ipynb), [the card](../downloads/card.pdf)."),
        new_code_cell("import tossup", metadata={"jupyter": {"source_hidden": True}}),
    ]
    (book / PROGRAM).parent.mkdir(parents=True)
    (book / PROGRAM).write_text(
        "import pathlib, sys\npathlib.Path(sys.argv[1], 'card.pdf').touch()"
    )
    nbformat.write(
        new_notebook(cells=cells, metadata={"language_info": LANGUAGE}), book / "book/coin.ipynb"
    )
    return build(book, stored=True)


def test_every_notebook_has_the_buttons_that_work_and_no_others(built):
    expected = ["Edit in your browser", "Download the notebook"]
    if known := read_repository(ROOT):
        expected += ["Binder", "Colab", "Source"] if known.on_github else ["Binder", "Source"]
    assert (built / "colab").exists() == ("Colab" in expected)
    for notebook in contents.notebooks(ROOT):
        name = notebook.relative_to(ROOT)
        found = buttons(built / name.with_suffix(".html"))
        assert list(found) == expected
        assert found[expected[0]].endswith(f"/lite/notebooks/index.html?path={name.as_posix()}")


@pytest.mark.slow
def test_one_address_brings_three_buttons(linked):
    assert buttons(linked / "book/coin.html") == {
        "Download the notebook": "../_sources/book/coin.ipynb",
        "Binder": "https://mybinder.org/v2/gh/someone/games/spring%2F2027"
        "?urlpath=lab/tree/book/coin.ipynb",
        "Colab": f"{COLAB}/book/coin.ipynb",
        "Source": f"{URL}/blob/spring/2027/book/coin.ipynb",
    }


@pytest.mark.slow
def test_only_colabs_copy_installs_tossup(linked):
    install, prose, code = nbformat.read(linked / "colab/book/coin.ipynb", 4).cells
    (wheel,) = linked.glob("colab/tossup-*.whl")
    assert f'%pip install --quiet "{URL}/raw/tossup-colab/{wheel.name}"' in install.source
    assert f"[Again]({COLAB}/book/coin.ipynb), the card (on the book's site)." in prose.source
    assert code.metadata.cellView == "form"
    for name in ("book/coin.html", "_sources/book/coin.ipynb"):
        assert "pip install" not in (linked / name).read_text("utf-8")


@pytest.mark.slow
def test_pip_installs_the_wheel(linked, tmp_path):
    (wheel,) = linked.glob("colab/tossup-*.whl")
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-deps"]
    subprocess.run([*pip, "--target", tmp_path, wheel], check=True)
    code = "import tossup.show, tossup.course, tossup.puzzles; print(tossup.__file__)"
    where = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert Path(where.strip()).is_relative_to(tmp_path)


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="The workflows' steps need bash.")
@pytest.mark.parametrize(
    "workflow", [".github/workflows/book.yml", "src/tossup_tools/publish/pages.yml"]
)
def test_the_workflow_pushes_what_the_button_opens(workflow, linked, tmp_path):
    step = yaml.safe_load((ROOT / workflow).read_text("utf-8"))["jobs"]["colab"]["steps"][-1]
    with tarfile.open(tmp_path / "artifact.tar", "w") as artifact:
        artifact.add(linked / "colab", "colab")
    subprocess.run(["git", "init", "--quiet", "--bare", tmp_path / "remote"], check=True)
    subprocess.run(
        ["bash", "-ec", f"gh() {{ :; }}\n{step['run']}"],  # A folder needs no signing in.
        cwd=tmp_path,
        env=os.environ | {"GITHUB_SERVER_URL": str(tmp_path), "GITHUB_REPOSITORY": "remote"},
        check=True,
    )
    listing = ["git", "-C", tmp_path / "remote", "ls-tree", "-r", "--name-only", "tossup-colab"]
    notebook, wheel = subprocess.check_output(listing, text=True).split()
    assert notebook == "book/coin.ipynb"
    assert (linked / "colab" / wheel).is_file()


def test_colab_gets_no_directive_and_solutions_stay_folded():
    solution = "````{solution} ex-a\n:class: dropdown\nHalf.\n```{note}\nOr 1/2.\n```\n````"
    assert plain_markdown(solution) == (
        "<details><summary>Solution</summary>\n\nHalf.\n**Note**\n\nOr 1/2.\n\n</details>"
    )
    for path in contents.notebooks(ROOT):
        for cell in stored.cells(path):
            if cell.cell_type == "markdown":
                left = re.findall(r"(?m)```\{|^:(?:class|label):", plain_markdown(cell.source))
                assert left == [], path


def test_no_address_means_no_repository(tmp_path):
    assert repository(tmp_path, "") is None
    (tmp_path / "_config.yml").write_text("title: Mine\n")
    assert read_repository(tmp_path) is None


def test_gitlab_has_binder_but_not_colab(tmp_path):
    found = repository(tmp_path, "https://gitlab.example.org/maths/year-1/games/")
    assert not found.on_github
    assert found.binder("a b.ipynb") == (
        "https://mybinder.org/v2/git/https%3A%2F%2Fgitlab.example.org%2Fmaths%2Fyear-1%2Fgames"
        "/main?urlpath=lab/tree/a%2520b.ipynb"
    )


@pytest.mark.parametrize(
    "url",
    [
        "git@github.com:someone/games.git",
        "https://github.com/someone",
        f"{URL}/tree/main",
        f'{URL}" --pre',
        "https://me:password@github.com/someone/games",
        "https://example.org/someone/games",
    ],
)
def test_a_bad_address_is_refused(url, tmp_path):
    with pytest.raises(TossupError, match="such as https://github.com/OWNER/NAME"):
        repository(tmp_path, url)


def test_nothing_says_to_install_tossup_from_pypi():
    patterns = ["*.md", "docs/*.md", "book/**/*.md", "book/**/*.ipynb", "src/**/*.py"]
    from_pypi = re.compile(r"""pip install (-\S+ )*[\\"']*tossup(?![\w\[\],]* ?@|[-\w])""")
    files = [path for pattern in patterns for path in ROOT.glob(pattern)]
    assert from_pypi.search("pip install -U 'tossup[book]'")
    assert [path for path in files if from_pypi.search(path.read_text("utf-8"))] == []
