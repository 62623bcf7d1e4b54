"""The supervisors' desk in Slack: cards, modals, the Home tab, the digest and actions."""

from bot.slack.app import App
from bot.slack.desk import asker, calls, card, details, digest, feedback, hearing, home, keeping, moves, reasons
from bot.slack.desk.actions import card as action_card
from bot.slack.desk.actions import clicks, form, requester
from bot.slack.desk.doubts import card as doubt_card
from bot.slack.desk.doubts import moves as doubt_moves


def install(app: App) -> None:
    for part in (feedback, card, calls, asker, moves, details, keeping, home, digest, action_card, requester, clicks):
        part.install(app)
    for part in (form, hearing, reasons, doubt_card, doubt_moves):
        part.install(app)
