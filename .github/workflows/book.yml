# Tests every change, and publishes main. In the repository's Settings > Pages, set the source
# to "GitHub Actions".
name: Test and publish

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: book-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
      - run: bash .ci/run
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  # The README's commands without make, and the tests that need no browser. These do not hold up
  # publishing.
  elsewhere:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest, macos-15-intel]
        python: ["3.11", "3.15"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - run: python -m pip install -r requirements.txt
      - run: tossup build
      - run: pytest -q -n auto -m "not slow" -p no:nbval
      - run: pytest -q tests/course/test_sandbox.py
      - run: tossup course demo _build/course-demo

  # What needs the open internet: every platform's wheels, and Pyodide's own distribution.
  online:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    env:
      TOSSUP_PYODIDE: ${{ github.workspace }}/.cache/pyodide
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
      - run: make stored-book
      - name: Fetch Pyodide
        run: |
          version=$(.venv/bin/python -c "from jupyterlite_pyodide_kernel.constants import PYODIDE_VERSION as v; print(v)")
          url="https://github.com/pyodide/pyodide/releases/download/$version/pyodide-$version.tar.bz2"
          mkdir -p .cache
          curl --fail --location "$url" | tar -xj -C .cache
      - run: .venv/bin/pytest -q tests/anywhere/test_whole_chapter.py
      - run: bash .ci/wheels

  publish:
    if: github.ref == 'refs/heads/main' && github.event_name != 'pull_request'
    needs: test
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5

  # Colab opens only files that are in a repository. The build makes its copies of the notebooks
  # once _config.yml gives the repository's url.
  colab:
    needs: publish
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: github-pages
      - name: Replace the branch tossup-colab
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          tar -xf artifact.tar
          [ -d colab ] || exit 0
          cd colab
          git init --quiet --initial-branch tossup-colab
          git add .
          git -c user.name=github-actions -c user.email=github-actions@github.com \
            commit --quiet --message "Copy the notebooks for Colab"
          gh auth setup-git
          git push --force "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" tossup-colab
