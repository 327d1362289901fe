"""Failure records."""

from akinator.formats.markdown.sections import first_of
from akinator.formats.reading import Reading
from akinator.model import ids
from akinator.model.documents import Failure


def parse(reading: Reading) -> Failure:
    """Return the failure that a file records."""
    # Rules and knowledge are read far more often, and need not import this.
    from akinator.formats.fingerprint import fingerprint

    heading = reading.page.title
    title = reading.title(heading.text if heading else "")
    sections = reading.page.sections()
    symptom = first_of(sections, "symptom", "symptoms")
    return Failure(
        id=ids.qualified("failure", reading.word("id") or reading.stem),
        file=reading.file,
        title=title,
        links=tuple(reading.links("problem")),
        digest=ids.digest(title, symptom),
        symptom=symptom,
        trigger=first_of(sections, "trigger"),
        cause=first_of(sections, "root cause", "root-cause", "cause"),
        fix=first_of(sections, "fix"),
        fingerprint=reading.word("fingerprint") or fingerprint(title),
        occurrences=tuple(" ".join(item.typed.split()) for item in reading.items("occurrences")),
    )
