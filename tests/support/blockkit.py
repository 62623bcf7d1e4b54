"""Small pieces of Block Kit, for testing the stand-in itself."""


def plain(text):
    return {"type": "plain_text", "text": text}


def section(markup, **fields):
    return {"type": "section", "text": {"type": "mrkdwn", "text": markup, **fields}}


BUTTON = [{"type": "actions", "elements": [{"type": "button", "action_id": "go", "text": plain("Go"), "value": "7"}]}]
OPTIONS = [{"text": plain("Thread"), "value": "t"}, {"text": plain("Direct"), "value": "d"}]
FORM = {
    "type": "modal",
    "callback_id": "form",
    "title": plain("Form"),
    "submit": plain("Send"),
    "blocks": [
        {
            "type": "input",
            "block_id": "answer",
            "label": plain("Answer"),
            "element": {"type": "plain_text_input", "action_id": "text", "max_length": 10},
        },
        {
            "type": "input",
            "block_id": "where",
            "label": plain("Where"),
            "element": {"type": "radio_buttons", "action_id": "to", "options": OPTIONS, "initial_option": OPTIONS[0]},
        },
    ],
}
