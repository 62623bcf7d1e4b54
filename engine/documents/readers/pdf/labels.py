"""The stock words and numberings by which manuals mark their parts."""

import re

from engine.documents.readers.pdf.model import key_of

# "2.4 Brakes", "3-3.2. Service", "B-1 Scope"
NUMBERING = re.compile(r"((?:[A-Z][-.]\d{1,2}|\d{1,2}[-.]\d{1,2})(?:\.\d{1,2}){0,4})\.? (?=[^\W\d_]|[“\"])")
# "3. Brakes", "(b) Pads"
MARK = re.compile(r"\(?(?:\d{1,2}|[a-zA-Z])[.)] |\d{1,2} (?=[A-Z])")
DIVISION = re.compile(r"(?i:(part|chapter|appendix|annex|section)) (?:\d{1,2}|[IVXl]{1,5}|[A-Z])(?:[.:]|\b)(?![-.]\d)")
ROMAN = re.compile(r"(?:[IVX]{1,4})\. ?(?=[A-Z])")
IN_DRAWING = "In the drawing:"
CONTINUED = re.compile(
    r"(?:\s*[-–—(,]\s*|^)(?:continu(?:ed|ation)|con['’]?t['’]?d?\.?|cont\.)"
    r"(?: overleaf| on (?:the )?next page| from previous page)?\W*$|\s(?:Continued|Con['’]t|Cont['’]d)\W*$",
    re.IGNORECASE,
)
# What opens an entry of a troubleshooting guide. Where a manual uses two, the earlier one here is the outer one.
SYMPTOMS = ("symptom", "problem", "trouble", "complaint", "issue", "fault", "malfunction")
SYMPTOM = re.compile("|".join(SYMPTOMS), re.IGNORECASE)
REMEDY = re.compile(r"cause|remed|solution|action|correct", re.IGNORECASE)
TROUBLESHOOTING = re.compile(r"trouble ?-?shoot|fault[- ]?(?:finding|diagnos)", re.IGNORECASE)

_CAPTION = re.compile(
    r"(table|figure|fig\.?|illustration)(?: ?(?:[A-Z]{1,2}[-.]?)?\d+(?:[-.]\d+)*| (?-i:[A-Z])(?! [A-Z]))"
    r"(?:[.:]| [-–—]|$| (?-i:[A-Z]))",
    re.IGNORECASE,
)
_CALLOUT = re.compile(
    r"[\W_]*(?:(warnings?|cautions?|danger|attention|important(?: note)?|hazard)|((?:please )?notes?|notice|tip|hint))"
    r"(?: \d)?(?:[\W_]*$|\s*[:!]|\.? [-–—] )",
    re.IGNORECASE,
)
_SHOUTED = re.compile(r"\W*(?:(WARNING|CAUTION|DANGER)|(NOTE|NOTICE))\.? (?=[A-Z][a-z ])")
# These introduce a piece of a section, and say nothing of its subject.
_LABEL = re.compile(
    r"(?:key|legend|steps?|procedure|prerequisites?|about this task|next steps|results?|examples?|initial setup|"
    r"(?:possible |probable |likely )?causes?|remed(?:y|ies)|solutions?|corrective actions?|test or inspection|"
    r"or|and|yes|no)\W*",
    re.IGNORECASE,
)
_FILLER = re.compile(
    r"\W*(?:end of (?:task|work package|section|chapter)|(?:this page )?(?:is )?"
    r"(?:(?:left )?intentionally (?:left )?blank|left blank intentionally))\W*",
    re.IGNORECASE,
)


def is_caption(text: str) -> bool:
    return bool(_CAPTION.match(text))


def is_table_caption(text: str) -> bool:
    return is_caption(text) and text[0] in "tT"


def callout_of(text: str) -> str:
    """ "warning" or "note" for a text that opens as one does; else ""."""
    match = _CALLOUT.match(text) or _SHOUTED.match(text)
    return "" if not match else "warning" if match[1] else "note"


def is_bare_callout(text: str) -> bool:
    match = _CALLOUT.match(text)
    return bool(match) and not any(map(str.isalnum, text[match.end() if match else 0 :]))


def is_label(text: str) -> bool:
    return bool(_LABEL.fullmatch(text)) or text.rstrip(":").casefold() in SYMPTOMS


def mark_shape(mark: str) -> str:
    """The same for "(a)" and "(b)", and for "1." and "12."."""
    return re.sub("[A-Z]", "A", re.sub("[a-z]", "a", re.sub(r"\d+", "1", mark)))


def unnumbered_key(text: str) -> str:
    mark = DIVISION.match(text) or NUMBERING.match(text) or MARK.match(text)
    return key_of(text[mark.end() :] if mark else text)


def is_filler(text: str) -> bool:
    return bool(_FILLER.fullmatch(text))
