"""Writes the app's texts to a file for Qt Linguist, and compiles it once it is translated.

python packaging/translations.py extract prostate-horizon_de.ts
python packaging/translations.py compile prostate-horizon_de.ts
"""

import ast
import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from string import Formatter
from typing import Any
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[1]
CONTEXT = "ProstateHorizon"
# The keys of model files whose values are shown.
_SHOWN = frozenset({
    "title", "sources", "source", "limits", "disclosure", "description", "summary", "validation",
    "cohort",
})  # fmt: skip


def _in_code(path: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        match node:
            case ast.Call(ast.Name("tr" | "english"), [ast.Constant(str(text)), *_]):
                yield text


def _in_data(data: Any, shown: bool = False) -> Iterator[str]:
    match data:
        case str() if shown and data:
            yield data
        case list():
            for each in data:
                yield from _in_data(each, shown)
        case {"treatments": dict(treatments), "harms": list(harms), "source": str(source)}:
            yield from (source, *treatments, *treatments.values())
            yield from (harm[key] for harm in harms for key in ("name", "meaning"))
        case dict():
            for key, each in data.items():
                yield from _in_data(each, key in _SHOWN)


def texts() -> dict[str, Path]:
    """Each, with a file that has it."""
    code = (path for folder in ("desktop_app", "models") for path in (ROOT / folder).rglob("*.py"))
    found = {text: path for path in sorted(code) for text in _in_code(path)}
    for path in sorted((ROOT / "resources").rglob("*.json")):
        if path.name != "reference-cases.json":
            found |= dict.fromkeys(_in_data(json.loads(path.read_text("utf-8"))), path)
    return found


def translated(path: Path) -> dict[str, str]:
    return {
        each.findtext("source", ""): each.findtext("translation", "")
        for each in ElementTree.parse(path).iter("message")
        if each.find("translation[@type]") is None
    }


def write(path: Path, known: dict[str, str]) -> None:
    top = ElementTree.Element("TS", version="2.1", language=path.stem.partition("_")[2])
    context = ElementTree.SubElement(top, "context")
    ElementTree.SubElement(context, "name").text = CONTEXT
    for text, source in texts().items():
        message = ElementTree.SubElement(context, "message")
        ElementTree.SubElement(message, "location", filename=source.relative_to(ROOT).as_posix())
        ElementTree.SubElement(message, "source").text = text
        state = {} if known.get(text) else {"type": "unfinished"}
        ElementTree.SubElement(message, "translation", state).text = known.get(text)
    ElementTree.indent(top)
    ElementTree.ElementTree(top).write(path, "utf-8", xml_declaration=True)


def _places(text: str) -> set[tuple[str, str | None]] | None:
    """The values that it shows; None if it is no template."""
    try:
        fields = [(name, form) for _, name, form, _ in Formatter().parse(text) if name is not None]
    except ValueError:
        return None
    mixed = {name == "" for name, _ in fields} == {True, False}
    return None if mixed else {(name or str(n), form) for n, (name, form) in enumerate(fields)}


def compiled(path: Path) -> Path:
    """A translation that drops a value, or rounds it otherwise, would misinform."""
    for text, translation in translated(path).items():
        if translation and _places(text) != _places(translation):
            sys.exit(f"The translation of {text!r} must show the same values, in the same form.")
    tool = Path(sys.executable).with_name("pyside6-lrelease")
    subprocess.run([tool, "-silent", "-nounfinished", path], check=True)
    return path.with_suffix(".qm")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["extract", name]:
            write(Path(name), translated(Path(name)) if Path(name).exists() else {})
        case ["compile", name]:
            print(compiled(Path(name)))
        case _:
            sys.exit(__doc__)
