import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.evals.fetch import fetch
from tests.evals.sets import QuestionSet


def test_a_set_is_fetched_by_its_origins_and_a_changed_file_is_refused(tmp_path):
    served = tmp_path / "served/maker/manuals/abc/pump manual.md"
    served.parent.mkdir(parents=True)
    served.write_bytes(b"# Pump")
    origin = ["a/pump.md", "maker/manuals", "abc", served.name, hashlib.sha256(b"# Pump").hexdigest()]
    (tmp_path / "origins.tsv").write_text("file\trepository\tcommit\tpath\tsha256\n" + "\t".join(origin))
    first, second = (QuestionSet(name, tmp_path / "cases.jsonl", tmp_path / name) for name in ("first", "second"))
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    ) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        base = f"http://127.0.0.1:{host.server_port}"
        fetch(first, base)
        served.write_bytes(b"# Another pump")
        with pytest.raises(ValueError, match="is not the file"):
            fetch(second, base)
        host.shutdown()
    assert (first.documents / "a/pump.md").read_bytes() == b"# Pump"
    assert not second.documents.exists()
