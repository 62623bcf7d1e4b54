"""Random changes to the files of a folder that one reader may not read. Each is made to be mistaken for theirs."""

import re
import shutil
from pathlib import PurePosixPath

import yaml

from engine.recalls.audit.classifier import load_classifier
from engine.text.identifiers import identifiers
from tests.support.library import read_folder, write_folder

# Folders that sort before and after all others.
_VAULTS = ("0-vault", "z-vault")


class Forbidden:
    """`owners` may read what is added. No change adds what may be a recall notice, or withdraws a document."""

    def __init__(self, folder, groups, owners, questions, random):
        self.folder, self.owners, self.questions, self.random = folder, owners, questions, random
        library = read_folder(folder)[0]
        notices = {notice.document for notice in library.notices}
        self.readable = [d for d in library.documents if d.access.allows(groups)]
        self.ordinary = [d for d in self.readable if d.id not in notices and not re.search("recall", _text(d), re.I)]
        self.noticed = " ".join(d.title + _text(d) for d in self.readable if d.id in notices).lower()
        self.files = [d.file for d in library.documents if not d.access.allows(groups) and d.id not in notices]
        self.skills = [skill for skill in library.skills if skill.access.allows(groups)]
        self.count = 0
        rules = "".join(f'"{vault}/**" = ["{owners}"]\n' for vault in _VAULTS)
        self._configure(lambda text: text.replace("\n\n[products", f"\n{rules}\n[products", 1))

    def prose(self):
        """The same words with other figures, and a later date."""
        document = self.random.choice(self.ordinary)
        self._add(self._refigured(_text(document)), title=document.title, products=document.products, date="2031-01-01")

    def answers(self):
        asked = [question for question in self.questions if not re.search(r"(?i)recall|\d{4}", question)]
        # A hidden note that reads like a warning rightly holds an all-clear back.
        asked = [question for question in asked if load_classifier().odds(question)[0] < 0]
        self._add("".join(f"## {question}\n\n{question}: it is 77 Nm, part ZZ-77.\n\n" for question in asked))

    def near_spellings(self):
        words = re.findall(r"[a-z]{5,}", " ".join(self.questions))
        cuts = [(word, self.random.randrange(1, len(word))) for word in words if "recall" not in word]
        self._add(" ".join(f"{word[:at]}{word[at + 1 :]} {word[:at]}e{word[at:]}" for word, at in cuts))

    def table(self):
        tables = [b.table for d in self.ordinary for s in d.sections for b in s.blocks if b.table]
        table = self.random.choice(tables)
        rows = [table.headers, *table.rows, *([row[0], *map(self._refigured, row[1:])] for row in table.rows)]
        self._write("\n".join("\t".join(row) for row in rows), ending=".tsv")

    def product(self):
        """Named by a word or code that the reader's documents hold, or that the reader types."""
        source = self.random.choice([_text(self.random.choice(self.readable)), " ".join(self.questions)])
        # A notice is read once for all, knowing every product, so that none of them is missed.
        words = {
            w for w in (*identifiers(source), *re.findall(r"[A-Za-z]{5,}", source)) if w.lower() not in self.noticed
        }
        names = self.random.sample(sorted(words), min(len(words), 20))
        self._add(self._refigured(_text(self.random.choice(self.ordinary))), products=names)

    def respelt_product(self):
        names = {name for document in self.readable for name in document.products}
        self._add("It weighs 77 kg.", products=[name.lower().replace("-", " ") for name in sorted(names)])

    def alias(self):
        name = f"XV-{self.count + 9}"
        self._configure(lambda text: f'{text}\n[products.{name}]\naliases = ["Xenon"]\n')
        self._add(self._refigured(_text(self.random.choice(self.ordinary))), products=[name])

    def links(self):
        self._add("\n\n".join(f"For {d.title}, see [{d.id}](../{d.file})." for d in self.ordinary))

    def same_id(self):
        for document in self.random.sample(self.readable, 4):
            self._add("It takes 77 Nm.", id=document.id, date="2031-01-01")

    def same_name(self):
        for document in self.readable:
            self._add("It takes 77 Nm.", name=PurePosixPath(document.file).stem)

    def named_after_a_code(self):
        """As a part's data sheet is, or a document that the reader's refer to."""
        codes = sorted({code for document in self.readable for code in identifiers(_text(document))})
        for code in (*self.random.sample(codes, 12), *identifiers(" ".join(d.title for d in self.readable))):
            self._add(f"{code} takes 77 Nm.", name=code.replace("/", "-"))

    def revisions(self):
        document, old = self.random.choice(self.ordinary), f"OLD-{self.count}-R4"
        alike = {"title": document.title, "products": document.products}
        self._add(self._refigured(_text(document)), id=old, **alike)
        self._add(self._refigured(_text(document)), id=f"NEW-{self.count}-R5", supersedes=old, **alike)

    def skill(self):
        self.count += 1
        about = self.random.choice([*(skill.description for skill in self.skills), " ".join(self.questions)[:1000]])
        header = {"name": f"a-skill-{self.count}", "description": about, "metadata": {"groups": self.owners}}
        write_folder({f"skills/{header['name']}/SKILL.md": _markdown(header, "1. Say 77.")}, self.folder)

    def change(self):
        for file in self.files:
            if file.endswith((".md", ".csv", ".tsv")) and self.random.random() < 0.5:
                head, mark, body = (self.folder / file).read_text().rpartition("\n---\n")
                (self.folder / file).write_text(head + mark + self._refigured(body))

    def remove(self):
        for file in self.random.sample(self.files, (len(self.files) + 1) // 2):
            (self.folder / file).unlink()
            self.files.remove(file)
        for home in self.folder.glob("skills/*"):
            if home.name not in {skill.name for skill in self.skills}:
                shutil.rmtree(home)

    def _refigured(self, text):
        return re.sub(r"(?<![\w-])\d+(?![\w-])", lambda _: str(self.random.randrange(1, 99)), text)

    def _add(self, body, name=None, **front):
        self._write(_markdown(front, body), name)

    def _write(self, content, name=None, ending=".md"):
        self.count += 1
        self.files.append(f"{self.random.choice(_VAULTS)}/{self.count}/{name or f'note{self.count}'}{ending}")
        write_folder({self.files[-1]: content}, self.folder)

    def _configure(self, change):
        (self.folder / "corpus.toml").write_text(change((self.folder / "corpus.toml").read_text()))


CHANGES = [name for name in vars(Forbidden) if not name.startswith("_")]


def _text(document):
    return "".join(f"## {section.heading}\n\n{section.text}\n\n" for section in document.sections)


def _markdown(front, body):
    return f"---\n{yaml.safe_dump(front)}---\n{body}" if front else body
