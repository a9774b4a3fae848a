"""The templates. Values are escaped unless a template marks them safe."""

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from .places import SITE

TEMPLATES = SITE / "templates"
_environment = Environment(
    loader=FileSystemLoader(TEMPLATES),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=StrictUndefined,
)


def render(template: str, /, **values: object) -> str:
    return _environment.get_template(template).render(values)
