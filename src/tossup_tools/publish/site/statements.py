"""Definitions, theorems and proofs in boxes.

sphinx-proof reads the directives, counts them and resolves links to them. Here each becomes an
ordinary admonition with its number in its title, so that the site and the PDF draw it as they draw
any box. What a definition defines, and the name of a theorem, go into the index.
"""

import re

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective
from sphinx_proof.nodes import NODE_TYPES, unenumerable_node

COUNTER = "theorem"  # All kinds share it, so that Definition 3.2 comes just before Theorem 3.3.
INDEXED = {"axiom", "corollary", "definition", "lemma", "proposition", "theorem"}


class Proof(SphinxDirective):
    """A proof as JupyterLab reads it: it may have a title, and may start with a formula."""

    has_content = True
    optional_arguments = 1
    final_argument_whitespace = True
    option_spec = {"class": directives.class_option}

    def run(self) -> list[nodes.Node]:
        self.assert_has_content()
        name, _ = self.state.inline_text("".join(self.arguments), self.lineno)
        box = nodes.admonition(classes=["argument", *self.options.get("class", [])])
        box += _title("Proof", name)
        self.state.nested_parse(self.content, self.content_offset, box)
        if not isinstance(box[-1], nodes.paragraph):
            box += nodes.paragraph()
        box[-1] += nodes.inline("", "\N{NO-BREAK SPACE}\N{WHITE SQUARE}", classes=["qed"])
        return [box]


def setup(app: Sphinx) -> None:
    app.setup_extension("sphinx_proof")
    app.add_directive_to_domain("prf", "proof", Proof, override=True)
    app.connect("config-inited", configure)
    app.connect("doctree-read", index_statements, priority=100)
    app.connect("doctree-resolved", box_statements, priority=100)


def configure(app: Sphinx, config: Config) -> None:
    config.prf_realtyp_to_countertyp = dict.fromkeys(NODE_TYPES, COUNTER)
    config.proof_title_format = "%t"
    # A preview lacks the other chapters, and these warnings have no type by which to suppress them.
    logging.getLogger("sphinx_proof.domain").logger.disabled = config.tossup_preview


def index_statements(app: Sphinx, doctree: nodes.document) -> None:
    for box in _statements(doctree):
        title, body = box.children
        body.parent.replace(body, body.children)  # It is a section, with the same id in every box.
        box["docname"] = app.env.docname
        if box["realtype"] in INDEXED:
            bold = list(box.findall(nodes.strong)) if box["realtype"] == "definition" else []
            terms = [words.astext().replace("\\", "") for words in bold or [title]]
            terms = [re.sub(r"^(The|An?) (?=\w)", "", term) for term in terms]  # not filed under T
            entries = [("single", term, box["ids"][0], "main", None) for term in terms if term]
            (box.next_node(nodes.paragraph) or box).append(addnodes.index(entries=entries))


def box_statements(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for box in _statements(doctree):
        kind, (title, *body) = box["realtype"], box.children
        numbers = app.env.toc_fignumbers.get(box["docname"], {}).get(COUNTER, {})
        number = ".".join(map(str, numbers.get(box["label"], ())))
        heading = _title(f"{kind.title()} {number}".strip(), title.children)
        classes = ["statement", *(name for name in box["classes"] if name != "proof")]
        plain = nodes.admonition("", heading, *body, ids=box["ids"], classes=classes)
        box.parent.replace(box, plain)


def _statements(doctree: nodes.document) -> list[nodes.Element]:
    return [*doctree.findall(NODE_TYPES[COUNTER]), *doctree.findall(unenumerable_node)]


def _title(kind: str, name: list[nodes.Node]) -> nodes.title:
    if not any(part.astext() for part in name):
        return nodes.title("", kind)
    return nodes.title("", f"{kind} ", nodes.inline("", "(", *name, nodes.Text(")")))
