"""HTML reports, in which users' text stays text."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined


def render_report(package: str, **values: Any) -> str:
    """The package's `report.html.jinja`, with every value escaped."""
    templates = Environment(
        loader=PackageLoader(package, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("report.html.jinja").render(**values)
