"""A thread goes on to the next step or cause, to a part's price or stock, and back to an earlier subject."""

import pytest

CLAIMS = "how many claims did Riverside make?"
TORQUE = "C-3 rear axle torque"


@pytest.mark.parametrize(
    "back", ["back to those claims, how many were rejected?", "ok those claims agian. how many were rejected"]
)
async def test_it_goes_back_to_an_earlier_query(dealer, back):
    assert (await dealer(CLAIMS, TORQUE, "and the T-7?", back)).value == 2


async def test_it_goes_back_to_an_earlier_product(heaters):
    asked = ["birch inlet union torque", "different job, what does F30 mean"]
    assert "38" in (await heaters(*asked, "back to that heater, outlet union torque?")).lines[0].text


async def test_a_reply_rests_on_the_turn_that_it_went_back_to(dealer):
    first = await dealer(CLAIMS)
    assert (await dealer(TORQUE, "back to those claims, how many were rejected?")).rests_on == first.id


async def test_no_serial_is_checked_as_part_of_an_earlier_subject(dealer):
    reply = await dealer("C-3 battery 2509-0912 recalled?", TORQUE, "back to that one, is 2509-0913 recalled?")
    assert "not_affected" not in [verdict.result for verdict in reply.verdicts]


@pytest.mark.parametrize(
    "earlier",
    [
        ["C-3 battery 2509-0912 recalled?", "sorry, typo, it is 2509-0412"],
        ["is BP-36-2 serial 2509-0412 recalled?", "what does E21 mean", "how do I bleed the brakes"],
    ],
)
async def test_going_back_to_a_recalled_unit_repeats_its_verdict(dealer, earlier):
    reply = await dealer(*earlier, "back to the battery, can the customer ride it?")
    assert [(verdict.serial, verdict.result) for verdict in reply.verdicts] == [("2509-0412", "affected")]


@pytest.mark.parametrize(
    "later",
    [
        [TORQUE, "back to the battery, can the customer ride it?"],
        ["back to the charger, is it safe to use?"],
        ["the charger, is it safe to use?"],
        ["sorry, it is the 48 volt one, 2509-0913"],
        ["sorry, it is an aftermarket one, 2509-0913"],
    ],
)
async def test_an_all_clear_is_not_carried_to_what_may_be_another_unit(dealer, later):
    reply = await dealer("is battery BP-36-2 serial 2509-0912 recalled?", *later)
    assert "not_affected" not in [verdict.result for verdict in reply.verdicts]


async def test_a_chatty_correction_gets_its_affected_verdict_at_once(dealer):
    reply = await dealer("C-3 battery 2509-0912 recalled?", "wait I wiped the mud off and its really 2509-0412")
    assert [verdict.result for verdict in reply.verdicts] == ["affected"]


@pytest.mark.parametrize("total", ["add those up", "what do they come to"])
async def test_listed_rows_are_added_up(dealer, total):
    assert (await dealer("list rejected claims", total)).value == pytest.approx(1908.69)


async def test_what_the_opening_clause_adds_is_heeded(dealer):
    assert "38 Nm" not in (await dealer(TORQUE, "back to the stem bolts, what torque?")).lines[0].text
    asked = ["how many claims are there", TORQUE, "back to the rejected claims, what is the total cost?"]
    assert (await dealer(*asked, thread="claims")).value == pytest.approx(1908.69)
    approved = await dealer("total cost of approved claims", thread="a")
    assert (await dealer("Approved, what is the total cost of claims?", thread="b")).value == approved.value


async def test_a_whole_question_after_a_check_is_not_asked_of_the_notice(dealer):
    reply = await dealer("is battery BP-36-2 serial 2509-0912 recalled?", "what chain goes on the T-7")
    assert "CN-11" in reply.citations[0].quote


async def test_an_earlier_turn_forgets_a_document_when_access_to_it_goes(heaters):
    await heaters.add({"cedar.md": "---\nproducts: [Cedar]\naccess: [lab]\n---\n# Cedar\n\nIts pump is CP-777.\n"})
    await heaters("which pump is in the cedar", "different job, what does F30 mean", groups=["lab"])
    assert "CP-777" not in (await heaters("back to that pump, how many are on hand", groups=[])).model_dump_json()


@pytest.mark.parametrize("onward", ["next", "nxt", "done, then what", "what comes after that?"])
async def test_the_next_step_follows_the_one_that_was_shown(heaters, onward):
    reply = await heaters("how do I swap the circulation pump", "what is step 1", onward)
    assert [citation.quote for citation in reply.citations] == ["2. Undo the four head screws."]


@pytest.mark.parametrize("asked", [["im on step 2 whats next"], ["step 1?", "and 3"]])
async def test_a_step_is_found_from_where_the_asker_is(heaters, asked):
    reply = await heaters("how do I swap the circulation pump", *asked)
    assert [citation.quote for citation in reply.citations] == ["3. Fit the new pump and bleed it."]


async def test_a_followup_on_another_measure_does_not_get_the_last_value_in_bold(dealer):
    assert "38 Nm" not in (await dealer(TORQUE, "is it heavy")).lines[0].text


@pytest.mark.parametrize("asked", [[TORQUE, "what does E99 mean"], ["what does E99 mean on a C-3", "and the T-7?"]])
async def test_an_unknown_code_stays_unknown_in_a_thread(dealer, asked):
    assert (await dealer(*asked)).status == "not_found"


async def test_a_symptom_is_not_taken_for_a_price(dealer):
    assert (await dealer("battery wont charge on the C-3")).route != "agent"


async def test_a_warning_is_found_under_any_heading_of_a_short_procedure(heaters):
    steps = "## Procedure\n\n1. Remove the cover.\n2. Press out the fan bearing.\n"
    start = "## Before you start\n\n**WARNING:** The races can shatter.\n\n## Tools\n\n- Arbor press\n\n"
    await heaters.add({"fan.md": f"# Replacing the fan bearing\n\n{start}{steps}"})
    assert "shatter" in (await heaters("how do I replace the fan bearing", "anything dangerous?")).text


@pytest.mark.parametrize(
    "causes",
    [
        "1. Air in the loop. Bleed it.\n2. Scaled coil. Flush it.\n3. Loose baffle. Fix it.",
        "Causes:\n\n1. Air in the loop. Bleed it.\n2. Scaled coil. Flush it.\n3. Loose baffle. Fix it.",
        "|Cause|Remedy|\n|-|-|\n| Air in the loop | Bleed it |\n| Scaled coil | Flush it |\n| Loose baffle | Fix |",
    ],
)
async def test_each_failed_remedy_strikes_off_one_cause(heaters, causes):
    await heaters.add({"noise.md": f"# Heater rumbles\n\n{causes}\n"})
    second = await heaters("heater rumbles", "bled it, still rumbles")
    assert ("Scaled coil" in second.text, "Air in the loop" in second.text) == (True, False)
    third = await heaters("thats fine too")
    assert ("Loose baffle" in third.text, "Scaled coil" in third.text) == (True, False)


@pytest.mark.parametrize("stock", ["got any of em", "do we hvae any", "great, how many we got"])
async def test_stock_is_that_of_the_part_however_it_is_asked(heaters, stock):
    assert "12" in (await heaters("which pump is in the birch", stock)).lines[0].text


async def test_price_and_stock_are_of_one_part(heaters):
    await heaters.add({"prices.csv": "part,price\nCP-100,81.50\nCP-200,96.25\n"})
    assert "96.25" in (await heaters("which pump is in the birch", "what will that run me")).lines[0].text
    assert "12" in (await heaters("stock?")).lines[0].text


async def test_words_that_only_lead_up_to_a_question_are_no_filter(dealer):
    assert (await dealer(CLAIMS, "Yikes, how many were rejected?")).value == 2


def sheet(product, aliases, litres):
    return f"---\nproducts: [{product}]\n---\n# {product}\n\n{aliases}\n\n## Tank\n\nThe tank holds {litres} litres.\n"


RANGE = {
    "20.md": sheet("Tarn 20", "It has a petrol engine.", 11),
    "20d.md": sheet("Tarn 20D", "It has a diesel engine.", 22),
    "40.md": sheet("Tarn 40", "It has two pumps.", 44),
}


@pytest.mark.parametrize("unknown", ["and tarn 30", "tarn 500?"])
async def test_an_unknown_member_of_a_range_is_not_taken_for_a_known_one(heaters, unknown):
    await heaters.add(RANGE)
    assert (await heaters("tarn 20 tank capacity", unknown)).status == "not_found"
    assert "44 litres" in (await heaters("meant the 40")).text


@pytest.mark.parametrize(
    ("answer", "litres"),
    [
        ("the deisel", 22),
        ("the one with two pumps", 44),
        ("the ordinary 20, not the D", 11),
        ("just the 20, no diesel", 11),
    ],
)
async def test_a_description_settles_which_product(heaters, answer, litres):
    await heaters.add(RANGE)
    assert (await heaters("tank capacity")).status == "clarify"
    assert f"{litres} litres" in (await heaters(answer)).lines[0].text
