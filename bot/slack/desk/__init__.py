"""The supervisors' desk in Slack: cards, modals, the Home tab and the digest."""

from bot.slack.app import App
from bot.slack.desk import asker, calls, card, details, digest, feedback, home, keeping, moves


def install(app: App) -> None:
    for part in (feedback, card, calls, asker, moves, details, keeping, home, digest):
        part.install(app)
