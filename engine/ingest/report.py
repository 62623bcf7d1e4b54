"""What an ingestion did, for the admin."""

import shlex
from collections import defaultdict
from dataclasses import dataclass, field

from engine.text.counting import counted, first_few

_MOST_NAMED = 20


def skipped_line(file: str, reason: str) -> str:
    return f"Skipped {file}: {reason}."


def closed_line(file: str, reason: str) -> str:
    return f"No one may read {file}: {reason}."


def held_line(file: str, reason: str) -> str:
    fix = f"give it its own `access`, or ingest with --release {shlex.quote(file)}"
    return f"{file} stays restricted: {reason}. To change that, {fix}."


def warning_line(warning: str) -> str:
    return f"Warning: {warning.rstrip('.')}{'' if warning.endswith('?') else '.'}"


@dataclass(frozen=True)
class Report:
    documents: int = 0
    sections: int = 0
    notices: int = 0
    skills: int = 0
    # Files that were read this time; the others were unchanged.
    read: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    # Each file with the reason.
    skipped: dict[str, str] = field(default_factory=dict)
    for_no_one: dict[str, str] = field(default_factory=dict)
    # Files that stay restricted though the folder no longer says so, and those that the admin just let go.
    held: dict[str, str] = field(default_factory=dict)
    released: tuple[str, ...] = ()
    ignored: dict[str, str] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    # What each document lacks of its file; those that lost the most words come first.
    left_out: dict[str, str] = field(default_factory=dict)
    words: int = 0
    lost_words: int = 0
    awaits_ocr: bool = False
    changed: bool = False

    @property
    def summary(self) -> str:
        """Counts alone, fit for a log."""
        held = {
            "document": self.documents,
            "section": self.sections,
            "recall notice": self.notices,
            "skill": self.skills,
        }
        done = {
            "read": len(self.read),
            "unchanged": self.documents - len(self.read),
            "removed": len(self.removed),
            "skipped": len(self.skipped),
            "for no one": len(self.for_no_one),
            "still restricted": len(self.held),
            "released": len(self.released),
        }
        holdings = ", ".join(counted(count, noun) for noun, count in held.items() if count)
        files = ", ".join(f"{count:,} {state}" for state, count in done.items() if count)
        return f"{holdings or 'No documents'}. Files: {files or 'none'}."

    def log_lines(self) -> list[str]:
        """Warnings may quote a document, so they are only counted."""
        count = len(self.warnings)
        warned = [f"{counted(count, 'warning')}: `shoptalk ingest` gives the details."] if count else []
        return [*self._unread(), *warned, self.summary]

    def _unread(self) -> list[str]:
        by_reason = defaultdict(list)
        for file, reason in self.skipped.items():
            by_reason[reason].append(file)
        lines = []
        for reason, files in by_reason.items():
            lines += [skipped_line(file, reason) for file in files[:_MOST_NAMED]]
            if len(files) > _MOST_NAMED:
                lines.append(f"Skipped {len(files) - _MOST_NAMED:,} more for that reason.")
        lines += [closed_line(file, reason) for file, reason in self.for_no_one.items()]
        return lines + [held_line(file, reason) for file, reason in self.held.items()]

    def lines(self) -> list[str]:
        lines = self._unread()
        lines += map(warning_line, self.warnings)
        for reason in dict.fromkeys(self.ignored.values()):
            files = [file for file, why in self.ignored.items() if why == reason]
            lines.append(f"Ignored {first_few(files)}: {reason}.")
        return [*lines, *self._coverage(), self.summary]

    def _coverage(self) -> list[str]:
        lines = [f"Left out of {file}: {what}." for file, what in list(self.left_out.items())[:_MOST_NAMED]]
        if (more := len(self.left_out) - _MOST_NAMED) > 0:
            lines.append(f"Less was left out of {more:,} more.")
        kept = f"Kept {self.words - self.lost_words:,} of the {self.words:,} words that the files hold."
        return [*lines, f"{kept} `shoptalk show DOCUMENT` prints one as it was read."] if lines else []
