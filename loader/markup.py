"""XML is parsed with no DTD loaded and no entity resolved."""

from lxml import etree

from eigenpath.loader.errors import SourceError


def parse_xml(content: bytes, file: str) -> etree._Element:
    """The root element. `file` names the content in messages."""
    parser = etree.XMLParser(
        load_dtd=False, no_network=True, resolve_entities=False, remove_blank_text=True
    )
    try:
        return etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        raise SourceError(
            f"{file} is not well-formed XML ({error.msg}). Replace or remove it."
        ) from None
