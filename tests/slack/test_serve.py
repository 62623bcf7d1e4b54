"""`shoptalk serve` as an admin runs it."""

import signal

import pytest

from bot.slack.settings import SlackSettings
from engine.errors import SetupError
from tests.support.library import DEALER, write_folder
from tests.support.slack import AFFECTED, CLEAR, NO_PRODUCT, end, verdict


@pytest.fixture
async def spawn(closed_shop, tmp_path):
    started = []

    async def start(*arguments, folder=DEALER, env=None):
        started.append(await closed_shop.spawn(folder, tmp_path / "serve.log", *arguments, env=env))
        return started[-1]

    yield start
    for process in started:
        await end(process)


@pytest.mark.parametrize(
    ("arguments", "env", "fix"),
    [
        ((), {"SLACK_BOT_TOKEN": ""}, "Set SLACK_BOT_TOKEN"),
        ((), {"SLACK_APP_TOKEN": " "}, "Set SLACK_APP_TOKEN"),
        (("--http", "127.0.0.1:0"), {"SLACK_SIGNING_SECRET": ""}, "set SLACK_SIGNING_SECRET"),
        (("--http", "3000"), {}, "--http takes HOST:PORT"),
        ((), {"SLACK_BOT_TOKEN": "xoxb-wrong"}, "invalid_auth. Set SLACK_BOT_TOKEN"),
    ],
)
async def test_a_missing_or_wrong_setting_gives_one_line_that_names_the_fix(spawn, tmp_path, arguments, env, fix):
    assert await (await spawn(*arguments, env=env)).wait() == 1
    (line,) = (tmp_path / "serve.log").read_text().splitlines()
    assert fix in line
    assert "wrong" not in line


@pytest.mark.parametrize(
    ("files", "cause"), [({}, "no documents"), ({"a.md": "Text", "corpus.toml": "[access"}, "corpus.toml")]
)
async def test_a_bad_folder_gives_one_line(spawn, tmp_path, files, cause):
    (tmp_path / "folder").mkdir()
    assert await (await spawn(folder=write_folder(files, tmp_path / "folder"))).wait() == 1
    (line,) = (tmp_path / "serve.log").read_text().splitlines()
    assert cause in line


@pytest.mark.parametrize("private", [True, False])
async def test_a_review_channel_that_the_bot_is_not_in_names_the_fix(closed_shop, private):
    channel = closed_shop.slack.add_channel("elsewhere", [closed_shop.boss], private=private, with_bot=False)
    closed_shop.settings = SlackSettings(review_channel=channel.id)
    with pytest.raises(SetupError, match=f"not in the review channel {channel.id}. Type /invite"):
        async with closed_shop.serving():
            pass


@pytest.mark.parametrize(
    ("method", "fault", "fix"),
    [
        ("apps.connections.open", "invalid_auth", "Set SLACK_APP_TOKEN"),
        ("conversations.info", "missing_scope", "Update the app from manifest.yml"),
        ("auth.test", "dropped", "Cannot reach Slack"),
    ],
)
async def test_a_refusal_at_the_start_names_the_fix(closed_shop, method, fault, fix):
    closed_shop.slack.faults.fail(method, fault, times=None)
    with pytest.raises(SetupError, match=fix):
        async with closed_shop.serving():
            pass


async def test_a_start_sits_out_brief_trouble(closed_shop):
    for method in ("auth.test", "usergroups.list", "apps.connections.open"):
        closed_shop.slack.faults.fail(method, "server_error", times=3)
    async with closed_shop.serving() as shop:
        assert verdict(await shop.answer(shop.tech.ask(shop.floor, AFFECTED))) == "Affected"


def test_a_name_in_place_of_an_id_is_refused():
    with pytest.raises(ValueError, match="'#reviews' is not the id of a channel"):
        SlackSettings(review_channel="#reviews")


async def test_a_question_back_outlives_a_killed_process(closed_shop, spawn):
    shop, process = closed_shop, await spawn()
    await shop.slack.connected()
    typed, clicked = shop.tech.ask(shop.floor, NO_PRODUCT), shop.mate.ask(shop.floor, NO_PRODUCT)
    await shop.slack.wait_for_post(typed, "Which product")
    back = await shop.slack.wait_for_post(clicked, "Which product")
    await end(process)
    await shop.slack.wait_for(lambda: not shop.slack.sockets.connections)
    await spawn()
    await shop.slack.connected()
    shop.tech.say(typed, "C-3")
    await shop.mate.click(back, "C-3")
    for question in (typed, clicked):
        await shop.slack.wait_for_post(question, "Affected")
    assert len(shop.slack.posts()) == 4


async def test_sigterm_finishes_what_was_acknowledged(closed_shop, spawn):
    shop, process = closed_shop, await spawn()
    await shop.slack.connected()
    with shop.slack.faults.holding("users.info"):
        question = shop.tech.ask(shop.floor, AFFECTED)
        shop.tech.ask(question, CLEAR)
        await shop.slack.delivered()
        process.send_signal(signal.SIGTERM)
        await shop.slack.wait_for(lambda: not shop.slack.sockets.connections)
    assert await process.wait() == 0
    assert [verdict(post) for post in shop.slack.posts()] == ["Affected", "Not affected"]
