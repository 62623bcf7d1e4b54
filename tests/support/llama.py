"""A real llama-server on a free loopback port. `.ci/llama` installs it and sets the two variables."""

import os
import re
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psutil

SERVER = os.environ.get("LLAMA_SERVER")
MODEL = os.environ.get("LLAMA_MODEL")


@contextmanager
def llama_server(threads):
    """Yields the base URL. The model always takes its likeliest token, so that a run can be repeated."""
    options = (
        f"--host 127.0.0.1 --port 0 --parallel 1 --ctx-size 8192 --temp 0 --timeout 86400 --threads {threads}".split()
    )
    with tempfile.TemporaryDirectory() as folder, (log := Path(folder, "log")).open("w") as output:
        process = subprocess.Popen([SERVER, "--model", MODEL, *options], stdout=output, stderr=output)
        try:
            while not re.search("model loaded", log.read_text(errors="replace")):
                assert process.poll() is None, log.read_text(errors="replace")
                time.sleep(0.1)
            (listening,) = (c for c in psutil.Process(process.pid).net_connections() if c.status == "LISTEN")
            yield f"http://127.0.0.1:{listening.laddr.port}/v1"
        finally:
            process.kill()
            process.wait()
