"""Scores the audit on notes and manuals that were left out of the fit: python -m tests.evals.warnings.score"""

import argparse
import tempfile
from pathlib import Path

from engine.recalls.audit.blanket import blanket_warnings
from tests.evals.danger.examples import lines
from tests.evals.sets import find_sets
from tests.evals.warnings.examples import HERE, calm_pages
from tests.support.recalls import notice, results, view_of

_KETTLE = notice("The HK-200 is a cordless kettle.\n\n- Element: EL-55", "Specification", "products: [HK-200]")
FORMS = {
    "note": ("page.md", "# Note\n\n{}\n"),
    "mail": ("page.eml", "From: dana@example.com\nTo: shop@example.com\nSubject: This week\n\n{}\n"),
    "bulletin": ("page.md", "# Bulletin\n\n{}\n"),
    "numbered bulletin": ("page.md", "# Bulletin\n\nReference: SB-2041.\n\n{}\n"),
}


def is_held(said, form):
    file, frame = FORMS[form]
    with tempfile.TemporaryDirectory() as folder:
        view = view_of({"hk.md": _KETTLE, file: frame.format(said)}, Path(folder))
        return results("HK-200 serial K10950 recalled?", view) == ["unknown"]


def notes(batch, name):
    """`tuning` chose the thresholds, and the others chose nothing. All are fictional, with a note on each line."""
    return lines(HERE / batch / f"{name}.txt")


def mistakes(batch, name, form):
    return [said for said in notes(batch, name) if is_held(said, form) != (name == "warnings")]


def _report(what, wrong, count, is_listed):
    print(f"{what}: {len(wrong)} of {count}", *(wrong if is_listed else ()), sep="\n    ")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("batch", nargs="?", default="held_out", choices=["held_out", "second", "tuning", "manuals"])
    parser.add_argument("--failures", action="store_true")
    arguments = parser.parse_args()
    if (batch := arguments.batch) == "manuals":
        pages = [text for texts in calm_pages(find_sets(), left_out=True).values() for text in texts]
        wrong = [line.text for text in pages for line in blanket_warnings(text, is_doubted=False)[:1]]
        _report("pages taken for a warning", wrong, len(pages), arguments.failures)
        return
    for form in FORMS:
        for name, mistake in (("warnings", "false all-clears"), ("calm", "needless holds")):
            _report(f"{form}, {mistake}", mistakes(batch, name, form), len(notes(batch, name)), arguments.failures)


if __name__ == "__main__":
    main()
