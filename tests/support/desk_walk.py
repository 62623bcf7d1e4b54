"""The desk's walk through the demo's page, for tests that go on from there."""

from playwright.async_api import expect

from tests.support.demo import ask

QUESTION = "@shoptalk What is the spoke length for a C-3S rear wheel?"
IN_OTHER_WORDS = "@shoptalk how long are the spokes on the back wheel of the c3s"
ANSWER = "Use 254 mm spokes on both sides, laced two-cross."


async def press(where, label):
    await where.get_by_role("button", name=label, exact=True).click()


async def escalate(visitor):
    await visitor.become("Technician")
    await press(await ask(visitor, QUESTION, "service-team"), "Ask a supervisor")
    await expect(visitor.thread).to_contain_text("passed this to the supervisors")


async def claim_and_answer(visitor):
    await visitor.become("Supervisor")
    await visitor.open("reviews")
    await expect(visitor.channel).to_contain_text("spoke length")
    await press(visitor.channel, "Claim")
    await expect(visitor.channel).to_contain_text("Supervisor has it")
    await press(visitor.channel, "Answer")
    await visitor.modal.get_by_label("Your answer").fill(ANSWER)
    await visitor.modal.get_by_role("radio", name="In the thread").check()
    await press(visitor.modal, "Send")
    await expect(visitor.channel).to_contain_text("Answered by")


async def keep(visitor):
    await press(visitor.channel, "Keep this answer")
    await visitor.modal.get_by_role("checkbox", name="service", exact=True).check()
    await press(visitor.modal, "Keep")
    await expect(visitor.channel).to_contain_text("Kept as ANSWER-1")


async def ask_again(visitor):
    await visitor.become("Technician")
    await visitor.open("service-team")
    await visitor.channel.get_by_role("button", name="4 replies").click()
    await expect(visitor.thread).to_contain_text(ANSWER)
    await visitor.page.get_by_label("Close thread").click()
    reply = await ask(visitor, IN_OTHER_WORDS, "service-team")
    await expect(reply).to_contain_text("254 mm")
    await expect(reply).to_contain_text("Answer by Supervisor")
    await visitor.page.get_by_label("Close thread").click()


async def walk_the_desk(visitor):
    """Ask, escalate, claim, answer, keep, and ask again in other words. It ends as the technician."""
    for step in (escalate, claim_and_answer, keep, ask_again):
        await step(visitor)
