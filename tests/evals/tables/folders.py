"""Labelled questions about tables. Each file names real exports, holds fictional ones, or goes with a set of ours."""

import datetime
import re
import tempfile
import textwrap
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from engine.search.view import View
from tests.evals.fetch import GITHUB, download
from tests.evals.sets import FETCHED, OWN
from tests.support.library import read_folder, write_folder

QUESTIONS = Path(__file__).with_name("questions")
# Nothing is fitted on these.
HELD_OUT = Path(__file__).with_name("held_out")
_LONGEST_FILE = 150_000


@dataclass(frozen=True)
class Question:
    text: str
    # The right queries in the notation, or "none", or "search".
    labels: list
    follows: bool


class Folder:
    def __init__(self, file):
        self.name, text = file.stem, file.read_text("utf-8")
        self.origins = re.findall(r"^file: (.+?) = (\S+) (\w+) (.+)$", text, re.MULTILINE)
        self.fictional = dict(re.findall(r"^fictional: (.+)\n((?:  .*\n|\n)+)", text, re.MULTILINE))
        self.documents = FETCHED / "tables" / self.name if self.origins else OWN / self.name / "docs"
        self.today = datetime.date.fromisoformat(re.search(r"^today: (\S+)", text, re.MULTILINE)[1])
        self.questions = [
            Question(said, labels.strip().split(" || "), bool(plus))
            for plus, said, labels in re.findall(r"^(\+ )?(\S.*?) => (.+)$", text, re.MULTILINE)
        ]

    def fetch(self):
        for name, repository, commit, path in self.origins:
            if not (file := self.documents / name).is_file():
                download("/".join([GITHUB, repository, commit, quote(path)]), file)
                if file.suffix != ".xlsx" and len(data := file.read_bytes()) > _LONGEST_FILE:
                    file.write_bytes(data[:_LONGEST_FILE].rpartition(b"\n")[0] + b"\n")

    def view(self):
        """Of someone who may read it all."""
        with tempfile.TemporaryDirectory() as scratch:
            files = {name: textwrap.dedent(text).rstrip() + "\n" for name, text in self.fictional.items()}
            folder = write_folder(files, Path(scratch)) if files else self.documents
            rules = "".join(file.read_text("utf-8") for file in folder.glob("corpus.toml"))
            return View(read_folder(folder)[0], frozenset(["everyone", *re.findall(r'"([\w-]+)"', rules)]))


def folders(place=QUESTIONS):
    return [Folder(file) for file in sorted(place.rglob("*.txt"))]
