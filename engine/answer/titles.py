"""What to call a section in front of a reply."""

from engine.documents.model import Document, Section
from engine.text.terms import term_set

# These name a section's role, and the heading above it names the job or the fault.
_ROLES = term_set("steps procedure instructions directions method symptoms cause remedy solution troubleshooting")


def title_of(document: Document, section: Section) -> str:
    return next((heading for heading in reversed(section.path) if term_set(heading) - _ROLES), document.title)
