"""Fills the HTML templates. Every value is escaped, so that a user's text stays text."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from gainer_cli.progress import printable

_environment = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_environment.filters |= {
    "percent": lambda share: f"{100 * share:.1f}",
    "thousands": "{:,}".format,
    "one_line": lambda text: printable(" ".join(text.split())),
}


def rendered(template: str, **values: object) -> str:
    return _environment.get_template(template).render(values)
