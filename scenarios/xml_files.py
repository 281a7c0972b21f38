"""Reads XML files within a size limit, and refuses entity declarations."""

import io
from pathlib import Path
from typing import Any

from lxml import etree

from jaywalk.core.errors import InputError


def read_limited(path: Path, limit: int) -> bytes:
    """Return a file's content. Raise an `InputError` if it cannot be read or has more than `limit` bytes."""
    try:
        if path.stat().st_size > limit:
            raise InputError(f"{path}: it is larger than the limit of {limit // 10**6} MB.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None


def parse_xml(content: bytes, name: str, root_tag: str) -> Any:
    """Return the root element, which must be a `root_tag`, with namespaces removed from all tags."""
    # Blank lines above the declaration move below it, where XML allows them, so that line numbers stay right.
    text = content.lstrip()
    text = text.replace(b">", b">" + b"\n" * content[: len(content) - len(text)].count(b"\n"), 1)
    no_entities = f"{name}: it declares XML entities, which are not read. Remove the DOCTYPE, and write them out."
    try:
        tree = etree.parse(
            io.BytesIO(text), etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        )
    except etree.XMLSyntaxError as error:
        raise InputError(no_entities if b"<!ENTITY" in text else f"{name}: broken XML: {error.msg}.") from None
    if tree.docinfo.internalDTD is not None and tree.docinfo.internalDTD.entities():
        raise InputError(no_entities)
    for element in tree.iter(etree.Element):
        element.tag = etree.QName(element).localname
    if tree.getroot().tag != root_tag:
        raise InputError(f"{name}: this is not an {root_tag} file. Its root is <{tree.getroot().tag}>.")
    return tree.getroot()
