import pytest

from bot.cli.asking import Request, ask


@pytest.fixture
def send(dealer, tmp_path, monkeypatch):
    """Sends words with files, given by name. They are read in this process, so that OCR loads only once."""

    async def here(function, *arguments):
        return function(*arguments)

    monkeypatch.setattr(dealer.assistant.reader, "_apart", here)

    async def send(text, files=None):
        for name, content in (files or {}).items():
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        paths = [tmp_path / name for name in files or ()]
        return await ask(dealer.assistant, Request(question=text, groups=["service"], thread="t", attachments=paths))

    return send
