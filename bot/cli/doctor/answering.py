"""What answers and actions rest on: the encoders, the model, outside servers and actions' tables."""

import asyncio
import os
from contextlib import aclosing

from bot.cli.config import Config
from bot.cli.doctor.finding import Finding, Findings
from engine.actions.lookup import fault_in
from engine.agent.outside.toolbox import Toolbox
from engine.documents.library import Library
from engine.errors import SetupError
from engine.llm.settings import ModelSettings
from engine.search import models


async def check_encoders() -> Finding:
    try:
        are_on = await asyncio.to_thread(models.check_encoders)
    except SetupError as error:
        return Finding("fault", "encoders", str(error))
    if are_on:
        return Finding("ok", "encoders", "Both load.")
    return Finding("warning", "encoders", models.WHEN_OFF)


async def check_model(name: str | None, settings: ModelSettings) -> Finding:
    if not name:
        return Finding("ok", "model", "None is set, and none is needed.")
    # pydantic-ai and a provider's SDK take seconds to import.
    from engine.llm.client import ModelFailure, open_client
    from engine.llm.probe import probe

    try:
        async with open_client(name, settings) as client:
            is_right = await probe(client)
    except SetupError as error:
        return Finding("fault", "model", str(error))
    except ModelFailure as failure:
        return Finding("fault", "model", f"{name} gave no answer: {failure}.")
    if not is_right:
        return Finding("warning", "model", f"{name} replies, but missed an easy question. You may do better with none.")
    return Finding("ok", "model", f"{name} answers{'' if client.calls_tools else ', and writes its calls as JSON'}.")


async def check_servers(config: Config) -> Findings:
    async with aclosing(Toolbox(config.servers)) as toolbox:
        for name in config.servers:
            for fault in (faults := await toolbox.faults(name)):
                yield Finding("fault", "servers", f"{name}: {fault}.")
            if not faults:
                yield Finding("ok", "servers", f"{name} answers, and has the listed tools.")


def check_actions(config: Config, library: Library) -> list[Finding]:
    found = []
    for name, action in config.actions.items():
        faults = []
        if library.documents and (fault := fault_in(action, library)):
            faults.append(f"{name}: {fault}. Correct [actions.{name}].")
        if action.url and not os.environ.get(action.secret_env):
            faults.append(f"{name} cannot call its webhook. Set {action.secret_env} to the signing secret.")
        found += [Finding("fault", "actions", fault) for fault in faults]
        if library.documents and not faults:
            found.append(Finding("ok", "actions", f"{name} is set up."))
    return found
