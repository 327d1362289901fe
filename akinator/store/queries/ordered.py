"""Finding the few records that declare an order, without decoding all the others."""

from akinator.model.documents import Document
from akinator.store.documents import AREAS, Documents
from akinator.store.index import Index


def ordered(index: Index, docs: Documents) -> list[Document]:
    """Every rule and piece of knowledge with an `order`."""
    found: list[Document] = []
    for record_type in ("rule", "knowledge"):
        index.need(*AREAS[record_type])
        sql = "SELECT id FROM docs INDEXED BY docs_with_order WHERE has_order AND type = ?"
        found += docs.with_ids(record_type, (it for (it,) in index.query(sql, record_type)))
    return found
