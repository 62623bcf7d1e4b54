"""Makes the database hold exactly a folder's documents."""

from engine.ingest.progress import Progress
from engine.ingest.report import Report
from engine.ingest.run import ingest
from engine.ingest.snapshots import Snapshot, snapshot
from engine.ingest.watch import watch

__all__ = ["Progress", "Report", "Snapshot", "ingest", "snapshot", "watch"]
