"""A machine with an empty cache, and a stand-in for Hugging Face that lists no folders."""

import shutil

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from engine.search import models
from tests.support.command import run_shoptalk
from tests.support.library import write_folder

pytestmark = pytest.mark.slow

# Found before a test points the cache elsewhere.
CONVERTED = models.cache_folder() / "encoders"


@pytest.fixture
async def hub(monkeypatch, tmp_path):
    """The files that the stand-in serves, by path."""
    files = {}

    async def serve(request):
        if request.path not in files:
            raise web.HTTPNotFound
        return web.FileResponse(files[request.path], headers={"X-Repo-Commit": request.path.split("/")[-2]})

    app = web.Application()
    app.router.add_get("/{path:.*}", serve)
    async with TestServer(app) as server:
        monkeypatch.setenv("HF_ENDPOINT", str(server.make_url("")))
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        monkeypatch.delenv("SHOPTALK_ENCODERS", raising=False)
        yield files


@pytest.fixture(scope="session")
def originals():
    return {model: models.download(model) for model in models.REVISIONS}


@pytest.fixture
def ingest(tmp_path):
    folder = write_folder({"a.md": "# Tank\n\nThe tank holds 30 litres."}, tmp_path / "docs")
    return lambda **env: run_shoptalk("ingest", folder, "--db", tmp_path / "shop.db", env=env)


def last_words(result):
    *progress, line = result.stderr.splitlines()
    assert result.returncode == 1
    assert all("Fetching the encoder" in earlier for earlier in progress)
    return line


async def test_the_files_are_fetched_by_name_and_only_once(originals, hub, ingest, tmp_path):
    for model, revision in models.REVISIONS.items():
        hub |= {f"/{model}/resolve/{revision}/{file}": originals[model] / file for file in models.FILES}
    first = await ingest()
    assert (first.returncode, first.stderr.count("Fetching the encoder")) == (0, 2)
    hub.clear()
    shutil.rmtree(tmp_path / "hub")
    again = await ingest()
    assert (again.returncode, "Fetching" in again.stderr) == (0, False)


async def test_without_them_a_command_stops_with_the_fix(hub, ingest, dealer_db):
    for result in (await ingest(), await run_shoptalk("ask", "--batch", "--db", dealer_db)):
        assert "Cannot fetch the encoder intfloat/e5-small-v2" in last_words(result)
        assert "SHOPTALK_ENCODERS" in last_words(result)


async def test_a_folder_needs_no_hub_and_a_bad_file_is_named(originals, hub, ingest, tmp_path):
    for model, source in originals.items():
        shutil.copytree(source, tmp_path / "models" / model.rpartition("/")[2])
    setting = {"SHOPTALK_ENCODERS": str(tmp_path / "models")}
    assert (await ingest(**setting)).returncode == 0
    (weights := tmp_path / "models/e5-small-v2/model.safetensors").write_text("half a copy")
    assert "Check the files in SHOPTALK_ENCODERS" in last_words(await ingest(**setting))
    weights.unlink()
    assert "e5-small-v2 lacks model.safetensors" in last_words(await ingest(**setting))


async def test_a_copy_of_the_cache_serves_unless_its_reranker_is_another(real_encoders, hub, ingest, tmp_path):
    copy = shutil.copytree(CONVERTED, tmp_path / "copy")
    assert (await ingest(SHOPTALK_ENCODERS=str(copy))).returncode == 0
    for tuned in copy.glob("*-tuned-*"):
        tuned.rename(f"{tuned}-of-another-version")
    assert "copy the cache folder of this version" in last_words(await ingest(SHOPTALK_ENCODERS=str(copy)))


async def test_off_says_once_what_is_lost(hub, ingest):
    result = await ingest(SHOPTALK_ENCODERS="off")
    assert (result.returncode, result.stderr.count(models.WHEN_OFF)) == (0, 1)
