"""The many ways in which a notice says what it covers. + affected, - not affected, ? unknown."""

import pytest

from tests.support.recalls import SPECS, notice, results, view_of

RESULTS = {"+": "affected", "-": "not_affected", "?": "unknown"}
RANGE = "+K10200 +K10300 +K10400 -K10199 -K10401"
BASE = "Serial numbers K10200 to K10400 are recalled."


def table(*rows):
    lines = [f"| {row} |" for row in rows]
    return "\n".join([lines[0], "|" + " --- |" * (rows[0].count("|") + 1), *lines[1:]])


READ = [
    ("Serials K10200-K10400 are recalled.", RANGE),
    ("S/N K10200 – K10400 (inclusive) are affected.", RANGE),
    ("We recall pumps with a serial no. between K10200 and K10400.", RANGE),
    ("Affected: SN K10200 thru SN K10400.", RANGE),
    ("Pumps from serial K10200 up to and including serial K10400 are affected.", RANGE),
    ("It covers serial numbers beginning with K10200 and ending with K10400.", RANGE),
    ("Units K10200 to K10400 must not be used.", RANGE),
    ("Serial nos. K10200 to\nK10400 are not to be sold.", RANGE),
    ("Serial number range: K10200 and K10400", RANGE),
    ("**Affected serials:** `K10200` → `K10400`", RANGE),
    ("First serial: K10200\n\nLast serial: K10400", "+K10200 +K10300 -K10401"),
    ("Pumps outside the serial range K10200 to K10400 are not affected.", RANGE),
    (f"{BASE} All other serial numbers are not affected.", RANGE),
    (f"{BASE} No other pumps are affected. Serials outside this range are safe.", RANGE),
    ("Serials K10200 to K10400 are recalled; other pumps are not affected.", RANGE),
    ("Serials K10200 to K10400 are recalled and other pumps are not affected.", RANGE),
    ("About 200 pumps made from 3 March 2025 to 9 May 2025, serials K10200 to K10400, are affected.", RANGE),
    (f"{BASE} The serial is on the housing, for example K99999. Call 555-0100 and quote code RC-88.", RANGE),
    (f"{BASE} Serials have one letter and five digits. Record the old and the new serial number.", RANGE),
    (f"{BASE}\n\n## Remedy\n\n1. Fit kit RK-9.\n2. Torque the clamp to 12 Nm.\n3. Claim 0.5 hours.", RANGE),
    (f"{BASE}\n\n## Serial number label\n\nIt is 25 mm from the outlet. Allow 30 minutes, and call 555-0100.", RANGE),
    ("## Affected serial numbers\n\n- K10200 to K10400\n- K20000", f"{RANGE} +K20000 -K20001"),
    ("These serials are recalled:\n\nK10200, K10300 and K10400.", "+K10200 +K10400 -K10301"),
    ("Serials 9,500 to 10,250 are recalled.", "+9500 +9999 +10250 -9499 -10251 ?950 ?09600"),
    ("Serials PX 4100 200 to PX 4100 900 are recalled.", "+PX4100500 -PX4100901"),
    ("Serials 24/0100 to 24/0350 are recalled.", "+24/0200 +24-0200 -24/0351 ?240/200"),
    ("Serials 0100-24 to 0500-25 are recalled.", "+0300-24 ?0900-24 -0900-25"),
    ("Serials K10200 and higher are recalled.", "+K10200 +K99999 -K10199 ?L10000 ?K100000"),
    ("Every pump from serial K10200 onwards is recalled.", "+K10200 -K10199"),
    ("Pumps with serial numbers below K10200 are recalled.", "+K10199 -K10200"),
    ("All serials up to and including K10200 are recalled.", "+K10200 -K10201"),
    ("Serials K10200 or earlier are recalled.", "+K10200 -K10201"),
    ("Serials above K10200 but below K10400 are recalled.", "-K10200 +K10201 -K10400"),
    ("Serials beginning with KA, KB or KD are recalled.", "+KA1234 +kd-77001 -KC1234"),
    ("Serials that start with 7Q0 are recalled.", "+7Q01234 -7Q11234 ?7QO1234"),
    ("Recalled serials end in R or S.", "+10442R -10442T"),
    ("Serials 2411-xxxx and 2412-xxxx are recalled.", "+2411-0007 -2410-0007 ?2411-007"),
    ("Serials K102** are recalled.", "+K10277 -K10377"),
    ("Serials KA24* are recalled.", "+KA2400017 -KA2500017"),
    ("The first four digits of recalled serials are 2410 through 2436.", "+24200077 -24370077"),
    ("Pumps are recalled if the third and fourth digits of the serial are 23 or 24.", "+KA23999 -KA25999"),
    ('Pumps with "C" as the fifth character of the serial are recalled.', "+1234C678 -1234D678"),
    ("Recalled 8-digit serials start with KA followed by 6 digits.", "+KA123456 -KB123456"),
    ("Recalled serials begin with K and end with 100 to 250.", "+K77200 -K77251 -L77200"),
    ("All DP-310 pumps are recalled, regardless of serial number.", "+K10200 +770"),
    ("Serials K10200 to K10400 are recalled, except K10250 and K10260 to K10270.", "+K10251 -K10250 -K10265"),
    ("Serials K10200 to K10400 (except K10250) and K20000 to K20100 are recalled.", "-K10250 +K20050 -K20101"),
    (f"{BASE} Serials K10250 and K10251 were repaired and are not affected.", "-K10250 +K10252"),
    (f"{BASE}\n\n## Exceptions\n\n- K10250\n- K10260\n\n## Also affected\n\n- K30000", "-K10250 +K10251 +K30000"),
    (f"{BASE} Serials ending in 9 are excluded.", "-K10209 +K10208"),
    (f"{BASE}\n\nNot affected:\n\n- K10250\n\nSerial K10260 caught fire.", "-K10250 +K10260"),
    (f"{BASE} Serial K10300, previously not affected, is now recalled.", "+K10300"),
    ("Serials K10200 to K10400 may be affected. Check all pumps in stock, and return the affected ones.", RANGE),
    ("The recall applies to serials K10200 to K10400. All pumps in that range are affected.", RANGE),
    ("All pumps are recalled except the following serials:\n\n- K10250", "-K10250 +K10251"),
    ("Not affected\n\nK10401 to K10900\n\nAffected\n\nK10200 to K10400", RANGE),
    (
        table("Part | DP-310", "First serial | K10200", "Last serial | K10400", "Exceptions | K10250"),
        f"{RANGE} -K10250",
    ),
    (table("Part | Serials", "DP-310 | K10200 to K10300", "DP-305/310 | K10301 to K10400"), RANGE),
    (table("Part | Serials", "DP-310 | K10200 to K10300", "DP-300 to DP-330 | K10301 to K10400"), "+K10400 -K10401"),
    (table("From | To", "K10200 | K10400"), RANGE),
    (
        table(
            "Plant | Serial start | Serial end | Built from | Built to", "B | K10200 | K10400 | 2025-01-05 | 2025-02-01"
        ),
        RANGE,
    ),
    (table("Lot | Serial range | Quantity", "L2407 | K10200 - K10400 | 201"), RANGE),
    (table("Prefix | First | Last", "K | 10200 | 10400"), RANGE),
    (table("Field | Value", "Part | DP-310", "Serial numbers | K10200 to K10400"), RANGE),
    (table("Serials | Except", "K10200 to K10400 | K10250"), "+K10251 -K10250"),
    (table("Serials | Status", "K10200 to K10400 | Recalled", "K10401 to K10900 | Not affected"), RANGE),
    (table("Part | Serials", "DP-310 | K10200 to K10400", "DP-320 | K10401 to K10900"), RANGE),
    ("Recalled serials: K10200 to K10400 (DP-310), K10401 to K10900 (DP-320).", RANGE),
    ("Model DP-320: serials K10401 to K10900. Model DP-310: serials K10200 to K10400.", RANGE),
    ("The serials of the DP-320 and DP-310 are K10401 to K10900 and K10200 to K10400, respectively.", RANGE),
    ("Serials start at K10200 and go to K10400.", RANGE),
    ("Recalled: serial ≥ K10200 and ≤ K10400.", RANGE),
    ("Pumps are recalled if the serial is K10200 or higher and lower than K10401.", RANGE),
    ("Serials below K10200 and above K10400 are recalled.", "+K10199 -K10300 +K10401"),
    ("Recalled serials start with K and fall between K10200 and K10400.", "+K10300 ?K10401"),
    ("These pumps are affected:\n\n- Plant A: K10200 … K10400, but not K10250", f"{RANGE} -K10250"),
    ("Serials 1 through 4500 are recalled.", "+350 +4500 -4501"),
    ("Serials from 1904 0001 to 2011 0850 are recalled.", "+20010400 -20110851"),
    ("Serials 61TAxx001 through 61TAxx400 are recalled.", "+61TAKG400 -61TAKG401"),
    ("Serials QLXXXX23 are recalled, where X is any digit.", "+QL104523 -QL104524"),
    ("Serials containing CZ17 are recalled.", "+44CZ17001 -44CZ18001"),
    ("The recalled serials are 0501 through 0952 (first four digits).", "+070112345 -100112345"),
    ('Serials with "PQ" in the 3rd and 4th positions are recalled.', "+12PQ890 -12PR890"),
    ("Recalled serials end in 101 to 450 in steel and 601 to 700 in brass.", "+K77650 -K77500"),
    ("Serials 0115-001 to 0616-999 are recalled.", "+0316-450 ?0915-450"),
    ("Serials A21001 to F22999 are recalled.", "+C21500 ?K21500 -K23500"),
    ("DP-310s with serials K10200 to K10400 are recalled.", RANGE),
    ("This recall involves DP-310 pumps with serials K10200 to K10400, and DP-320 pumps.", RANGE),
    (f"{BASE} Replacement pumps have serials from K20000.", f"{RANGE} ?K20500"),
    (f"{BASE} Serials K10250 to K10260 were resealed and are safe.", f"{RANGE} -K10255"),
    (f"{BASE[:-1]}, apart from K10250 to K10260, which were resealed at the factory and are safe.", f"{RANGE} -K10255"),
    (f"{BASE[:-1]}, with the exception of K10250 through K10260 (already reworked).", f"{RANGE} -K10255"),
    ("Affected: serials before K10401.\n\nNot affected: K10401 and later, which have the new seal.", "+K10400 -K10401"),
    (table("Part | Serials", "DP-310 | K10200 to K10400", "DP-310-EU | all"), RANGE),
    (f"{BASE} No other models or serial numbers are affected. The serial is 6 characters long.", RANGE),
    (f"{BASE} Serials K10401 or higher were made with a different seal and are not part of this recall.", RANGE),
    ("Models beginning with DP-3 AND serials ending with AA or AC are recalled.", "+1023AC -1023AE"),
    ("Serials beginning 2107 or 2108 are affected.", "+210812345 -211012345"),
    ("Recalled serials begin with G and contain 1908.", "+G190800 -G200300"),
    ("Affected pumps have a serial that ends in G. The serial begins with WSB.", "+WSB6012G ?WSB6012K"),
    ("Serials 030120C01 to 093021C99 are recalled.", "?120120C50"),
    (table("Pump | Serials", "DP-310 | K10200 to K10400", "DP-320 | K10401 to K10900"), RANGE),
    (table("Run | Serials", "R-1 | K10200 to K10300", "R-2 | K10301 to K10400"), RANGE),
    ("## DP-320\n\nSerials K10401 to K10900.\n\n## DP-310\n\nSerials K10200 to K10400.", RANGE),
]

NEVER_CLEARED = [
    "Serials K10400 to K10200 are recalled.",
    "Recalled serials start with K or L, followed by 10900 to 10990.",
    "Recalled serials run from K10900 to K10990 (for example, K10922).",
    f"{BASE} Pumps with an unreadable serial must be treated as affected.",
    "Serials K10200 to 400 are recalled.",
    "Serials K10200 to K1040 are recalled.",
    "Serials K10200-400 are recalled.",
    "Serials K10200/K10400 are recalled.",
    "Serials K10200 ... are recalled.",
    "Serials K10200 to the present are recalled.",
    "Serials around K10200 are recalled.",
    "Serials such as K10200 are recalled.",
    "Odd serials from K10200 to K10400 are recalled.",
    "Serials outside K10200 to K10400 are recalled.",
    "Serials not between K10200 and K10400 are recalled.",
    "Part Serials DP-310K10200K10400DP-320K10401K10900",
    "Affected serials\n\nFrom To\nK10200 K10990",
    "Affected serials: K10200 K10990 (first, last).",
    "Certain pumps are recalled. Ask the factory.",
    "The recalled serials are listed on our website.",
    "Pumps built in March 2025 are recalled.",
    "Pumps with date codes 2410 to 2420 are recalled.",
    "Lots K10200 to K10400 are recalled.",
    f"{BASE} Other serials may also be affected.",
    f"{BASE} This list is not yet complete.",
    f"{BASE} The recall also covers pumps sold as spares.",
    f"{BASE} So are all pumps with a blue cap.",
    f"{BASE} Pumps with a blue cap are recalled whatever their serial.",
    f"{BASE} Any pump with a blue cap must be replaced too.",
    f"{BASE} Pumps from the second plant are affected as well.",
    f"{BASE} Pumps built in March 2025 are recalled.",
    f"{BASE} Further serials are listed in the attached sheet.",
    f"{BASE} Serials whose last digit is odd are affected.",
    f"{BASE} These serials are recalled too:\n\n![list](list.png)",
    f"{BASE} A second run, 10900-10990, is affected.",
    f"{BASE} Serials K10900 to K1099O are recalled.",
    "Serials K10200 to K10400 are recalled, except K10250, and K10900 to K10990.",
    "The following serials are recalled, except those already repaired:\n\n- K10900 to K10990",
    "Serials K10900 to K10990 can be repaired on site, except K10950.",
    "Serials K10900 to K10990 are recalled, except K10950, which must be scrapped.",
    "Serials K10900 to K10990 are recalled, except K10950, which is the subject of a different recall.",
    "Serials K10900 to K10990 are recalled. After the repair, serials K10940 to K10960 are safe.",
    "Serials K10900 to K10990 are recalled. Do not assume that serials K10940 to K10960 are safe.",
    "Serials K10900 to K10990 are recalled. Serial K10950 is probably not affected.",
    "Serials K10900 to K10990 are recalled. Serial K10950 is exempt from the return, but must be disabled.",
    "The 900 pumps that follow serial K10200 are recalled, up to the changeover.",
    "Recalled pumps mostly have serials K10200 to K10400.",
    "Serials K10200 bis K10990 are recalled.",
    "Pumps with serials K10200 to K10400 or a yellow cord are recalled.",
    "This recall involves serials K10200 to K10400, and all of the blue pumps.",
    "This recall involves serials K10200 to K10400, and spare rotor kits sold in May.",
    "This recall involves all steel pumps and certain brass pumps with serials K10200 to K10400.",
    "This recall involves DP-320 pumps with serials K10200 to K10400, and DP-310 pumps.",
    f"{BASE} The same applies to pumps delivered as spares.",
    f"{BASE} We have also found cracks in a few pumps outside this range.",
    f"{BASE} Small pumps are recalled regardless of when they were made.",
    "This recall involves pumps made from 2019 to 2021. Pumps made in 2019 have serials K10200 to K10400.",
    "This recall involves pumps. Steel pumps have serials K10200 to K10400. Brass pumps are identified by a red cap.",
    f"{BASE} More serials will follow.",
    f"{BASE} These are in addition to the pumps recalled in March 2023.",
    "## Affected serials and exemptions\n\nK10900 to K10990",
    "Pumps with a green dot are not affected. Affected serials:\n\nK10900 to K10990",
    "The pumps listed above are not affected.\n\nK10900 to K10990",
    table("Part | Serials", "DP-310 | K10200 to K10400", "DP-3xx | K10900 to K10990"),
    table("Part | Serials", "DP-310 | K10200 to K10400", "All pumps | K10900 to K10990"),
    table("Serial A | Serial B", "K10200 | K10990"),
    table("First serial | Last serial", "K10200 | K10400", "K10900 | "),
    table("First serial | Last serial", "K10200 | K10400", "see annex | see annex"),
    table("Serials | Affected", "K10200 to K10400 | yes", "K10900 to K10990 | pending"),
    table("Part | Serials", "DP-320 | K10200 to K10400"),
]

CONDITIONS = [
    ("Only pumps with a blue cap are affected.", "has a blue cap", "has no blue cap"),
    ("Pumps that bear a green dot are not affected.", "no green dot", "has a green dot"),
    ("They are affected unless they carry a green dot.", "without a green dot", "not sure about the green dot"),
]


def check_all(body, expected, tmp_path):
    view = view_of({**SPECS, "notice.md": notice(body)}, tmp_path)
    got = {case[1:]: results(f"DP-310 serial {case[1:]} recalled?", view) for case in expected.split()}
    assert got == {case[1:]: [RESULTS[case[0]]] for case in expected.split()}


@pytest.mark.parametrize(("body", "expected"), READ)
def test_wording_is_read(body, expected, tmp_path):
    check_all(body, expected, tmp_path)


@pytest.mark.parametrize("body", NEVER_CLEARED)
def test_what_is_not_read_with_certainty_clears_nothing(body, tmp_path):
    view = view_of({**SPECS, "notice.md": notice(body)}, tmp_path)
    assert results("DP-310 serial K10950 recalled?", view) in (["unknown"], ["affected"])


@pytest.mark.parametrize(("condition", "met", "unmet"), CONDITIONS)
def test_a_further_condition_is_unknown_until_the_question_meets_it(condition, met, unmet, tmp_path):
    view = view_of({**SPECS, "notice.md": notice(f"{BASE} {condition}")}, tmp_path)
    assert results("DP-310 serial K10300 recalled?", view) == ["unknown"]
    assert results(f"DP-310 serial K10300, {unmet}. recalled?", view) == ["unknown"]
    assert results(f"DP-310 serial K10300, {met}. recalled?", view) == ["affected"]
    assert results("DP-310 serial K10950 recalled?", view) == ["not_affected"]


@pytest.mark.parametrize(
    "body",
    [
        f"{BASE} Serials K10250 to K10350 are not affected if the seal was changed.",
        f"{BASE} Not all pumps in that range are affected.",
        f"{BASE} Only pumps installed above 2,000 feet are affected.",
        f"{BASE} Of these, K10250 to K10350 were fitted with a new spring and may stay in service.",
        "Serials beginning with K102, and some beginning with K103, are recalled.",
        "Serials K10200 to K10400 with a blue cap are recalled.",
    ],
)
def test_a_listed_serial_with_a_reservation_is_not_cleared(body, tmp_path):
    check_all(body, "?K10300", tmp_path)


def test_an_expansion_clears_only_together_with_the_notice_that_it_adds_to(tmp_path):
    wider = notice("Serials K10500 to K10600 are recalled. These are in addition to the pumps recalled in March 2023.")
    ask = "DP-310 K10300, K10550, K10950 recalled?"
    assert results(ask, view_of({**SPECS, "wider.md": wider}, tmp_path)) == ["unknown", "affected", "unknown"]
    assert results(ask, view_of({"first.md": notice(BASE)}, tmp_path)) == ["affected", "affected", "not_affected"]


@pytest.mark.parametrize(("written", "asked"), [("DP-310s", "DP-310"), ("DP-310", "DP-310s"), ("DP-310s", "DP-310s")])
def test_a_part_number_may_stand_in_the_plural(written, asked, tmp_path):
    view = view_of({**SPECS, "notice.md": notice(BASE, f"Recall of {written}")}, tmp_path)
    assert results(f"two {asked}, K10300 and K10401, recalled?", view) == ["affected", "not_affected"]


def test_date_codes_of_no_stated_order_clear_only_what_is_outside_either_way(tmp_path):
    view = view_of({**SPECS, "notice.md": notice("Pumps with date codes 2018 to 3519 are recalled.")}, tmp_path)
    assert results("DP-310 date code 4518 recalled?", view) == ["unknown"]
    assert results("DP-310 date code 4520 recalled?", view) == ["not_affected"]


def test_date_codes_that_end_in_the_year_are_compared_in_time(tmp_path):
    body = "Pumps with date codes 4023 to 1224 are recalled. The code is written WWYY."
    view = view_of({**SPECS, "notice.md": notice(body)}, tmp_path)
    asked = [results(f"DP-310 date code {code} recalled?", view) for code in ("5023", "0524", "1324", "1223")]
    assert asked == [["affected"], ["affected"], ["not_affected"], ["not_affected"]]
