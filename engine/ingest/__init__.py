"""Makes the database hold exactly a folder's documents."""

from engine.ingest.report import Report
from engine.ingest.run import Progress, ingest
from engine.ingest.watch import Snapshot, snapshot, watch

__all__ = ["Progress", "Report", "Snapshot", "ingest", "snapshot", "watch"]
