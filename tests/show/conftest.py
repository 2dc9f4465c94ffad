import pytest

from tossup import End, Game
from tossup.show.assets import SCRIPTS, SHEETS, asset, script


@pytest.fixture
def ring():
    def make(seats=5):
        def turn(seat, luck):
            move = luck.choose([-1, +1, "stop"])
            return End(seat) if move == "stop" else (seat + move) % seats

        return Game(turn, start=0)

    return make


@pytest.fixture
def race():
    def make(*patterns):
        def turn(recent, luck):
            recent += luck.flip()
            return End(recent) if recent in patterns else recent[-2:]

        return Game(turn, start="")

    return make


@pytest.fixture
def open_page(browser, tmp_path):
    """Open some outputs on a page of their own, with the site's script and styles or without."""
    contexts, errors = [], []
    files = f"<style>{''.join(map(asset, SHEETS))}</style><script>{script(*SCRIPTS)}</script>"

    def open_it(*outputs, head="", site=True, **options):
        body = "".join(
            each if isinstance(each, str) else each._repr_mimebundle_()["text/html"]
            for each in outputs
        )
        path = tmp_path / f"page{len(contexts)}.html"
        path.write_text(
            '<!doctype html><html lang="en"><meta charset="utf-8"><title>Test</title>'
            f"{files if site else ''}{head}"
            f'<main class="cell_output"><h1>Test</h1>{body}</main>',
            encoding="utf-8",
        )
        contexts.append(browser.new_context(viewport={"width": 375, "height": 700}, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(path.as_uri())
        return page

    yield open_it
    for context in contexts:
        context.close()
    assert not errors
