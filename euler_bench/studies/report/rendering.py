"""Write a document as one self-contained HTML page, and as Markdown with its pictures beside it."""

import base64

import jinja2

from euler_bench.reporting.layout import Layout
from euler_bench.reporting.plain import as_markdown, escape_markdown
from euler_bench.studies.claims import Claim
from euler_bench.studies.report.document import Block, Caveats, Document, Folded, Picture


def as_html(document: Document) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    environment.filters["kind"] = lambda block: type(block).__name__
    return environment.get_template("page.html").render(document=document)


def as_markdown_page(document: Document) -> str:
    parts = [f"# {document.title}", *document.introduction]
    for section in document.sections:
        parts += [f"## {section.title}", *map(_markdown, section.blocks)]
    return "\n\n".join(part.rstrip() for part in parts) + "\n"


def report_files(document: Document, name: str) -> dict[str, str | bytes]:
    """The page, the Markdown and then its pictures."""
    files: dict[str, str | bytes] = {
        "report.html": as_html(document),
        "report.md": as_markdown_page(document),
    }
    files |= {_file_name(picture.name): picture.png for picture in document.pictures}
    return {f"{name}/{file}": content for file, content in files.items()}


def _file_name(figure: str) -> str:
    return f"figure-{figure}.png"


def _markdown(block: Block) -> str:
    """Only tables and their notes can hold users' text, which is escaped."""
    match block:
        case Layout():
            return as_markdown(block)
        case Folded():
            return "\n".join(map(as_markdown, block.tables))
        case Picture():
            return f"![{block.title}]({_file_name(block.name)})\n\n**{block.title}.** {block.caption}"
        case Caveats():
            return "\n".join(f"{n}. {escape_markdown(text)}" for n, text in enumerate(block.texts, 1))
        case Claim():
            return f"**{block.statement}: {block.verdict}.** {block.finding}\n\n> Rule: {block.rule}"
    return block
