"""Content controls that are bound to data (17.5.2.6): Word shows the data, whatever text the control last held."""

import re

from lexchunk.readers.word.elements import Element, W, child, children
from lexchunk.readers.word.package import Package

_PREFIX = re.compile(r"""xmlns:([\w.-]++)=["']([^"']*+)["']""")
_STEP = re.compile(r"(?:([\w.-]++):)?([^\W\d][\w.-]*+)(?:\[([1-9]\d{0,5})\])?")
_ITEM_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/customXml}itemID"


def fill_bound_controls(package: Package) -> None:
    """Programs that fill in a template often change only its data. Plain-text controls and lists are filled."""
    bindings = list(package.document.iter(W + "dataBinding"))
    stores = _stores(package) if bindings else {}
    for binding in bindings:
        settings = binding.getparent()
        store = stores.get(binding.get(W + "storeItemID", "").upper())
        content = child(settings.getparent(), "sdtContent")
        data = None if store is None or content is None else _look_up(store, binding)
        choices = children(child(settings, "dropDownList"), "listItem") + children(
            child(settings, "comboBox"), "listItem"
        )
        if data and content is not None and (choices or child(settings, "text") is not None):
            shown = next((item.get(W + "displayText", data) for item in choices if item.get(W + "value") == data), data)
            package.spend(len(shown))
            for index, text in enumerate(content.iter(W + "t")):
                text.text = "" if index else shown


def _stores(package: Package) -> dict[str, Element]:
    stores = {}
    for path in {path for kind, path in package.related.values() if kind == "customXml"}:
        for _, properties_path in package.relationships(path).values():
            if (properties := package.parse(properties_path)) is not None:
                stores[properties.get(_ITEM_ID, "").upper()] = package.parse(path)
    return stores


def _look_up(root: Element, binding: Element) -> str | None:
    """Follows a path such as `/a:deal[1]/a:price[1]`. Any other XPath could take any time, and is not run."""
    namespaces = dict(_PREFIX.findall(binding.get(W + "prefixMappings", "")))
    candidates, found = [root], None
    for step in binding.get(W + "xpath", "").removeprefix("/").split("/"):
        if not (match := _STEP.fullmatch(step)):
            return None
        tag = f"{{{namespaces.get(match[1])}}}{match[2]}" if match[1] else match[2]
        named = [element for element in candidates if element.tag == tag][int(match[3] or 1) - 1 :]
        if not named:
            return None
        candidates = found = named[0]
    return None if found is None else found.text
