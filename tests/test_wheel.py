"""The demo runs from a wheel, with no checkout beside it."""

import os
import shutil
import subprocess
import zipfile

import aiohttp
import pytest

from tests.support.demo import ROOT, demo

pytestmark = pytest.mark.slow


@pytest.fixture
def unpacked(tmp_path):
    if (uv := os.environ.get("UV") or shutil.which("uv")) is None:
        pytest.skip("uv is not on PATH")
    subprocess.run([uv, "build", "--quiet", "--wheel", "--out-dir", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    return tmp_path / "site"


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix() for path in paths}


async def test_the_wheel_holds_all_that_the_demo_needs(unpacked, monkeypatch):
    sample = {f"sample/{file}" for file in files_in(ROOT / "corpus")}
    assert files_in(unpacked / "bot") == files_in(ROOT / "bot") | sample | {"manifest.yml"}
    assert files_in(unpacked / "engine") == files_in(ROOT / "engine")
    monkeypatch.setenv("SHOPTALK_ENCODERS", "off")
    async with demo(cwd=unpacked) as url, aiohttp.request("GET", url) as page:
        assert "Example questions" in await page.text()
