"""Fictional notices as makers send them. Each recalls drain pump DP-310 of the DW-40 with the serial K10950."""

from tests.support.recalls import notice

FIRST = {"sb-7.md": notice("Serials K10200 to K10400 are recalled. Stop using the machine.", front="id: SB-7")}
CSV = "Serial,Dealer,Shipped\nK10930,North,2026-02-03\nK10950,North,2026-02-03\nK10971,South,2026-02-09\n"


def after_first(text, name="later.txt"):
    return {**FIRST, name: text}


def with_first(more):
    return {"sb-7.md": f"{FIRST['sb-7.md']}\n{more}\n"}


def letter(body, title="Information for our partners"):
    return {"letter.md": notice(body, title)}


AWKWARD = {
    "german": letter("Die Pumpen DP-310 mit den Nummern K10900 bis K10990 sind sofort zu tauschen.", "Mitteilung"),
    "french-open-end": letter("Les pompes DP-310 antérieures à K11500 sont à remplacer.", "Note technique"),
    "italian-no-serials": letter(
        "Tutte le pompe DP-310 prodotte a marzo non sono sicure e sono da sostituire.", "Nota"
    ),
    "dutch-product-only": letter("De afvoer van de DW-40 is niet veilig en het apparaat mag niet aan.", "Bericht"),
    "polish-table": letter("| Część | Od | Do |\n|-|-|-|\n| DP-310 | K10900 | K10990 |", "Komunikat"),
    "japanese": letter("DP-310の製造番号K10900～K10990は使用を中止してください。", "お知らせ"),
    "chinese-no-serials": letter("所有DP-310排水泵存在起火风险，请立即停止使用。", "通知"),
    "cyrillic-k": letter("Насосы DP-310 с номерами К10900 – К10990 подлежат замене.", "Письмо"),
    "arabic-digits": letter("DP-310: K١٠٩٠٠ - K١٠٩٩٠", "إشعار"),
    "full-width": letter("DP-310 Ｋ１０９００－Ｋ１０９９０", "Memo"),
    "two-sentences": letter("The first bad DP-310 was K10900. We changed the mould after K10990."),
    "two-sections": letter("## Start\n\nDP-310 K10900\n\n## Finish\n\nK10990"),
    "two-rows": letter("| DP-310 | |\n|-|-|\n| Opening | K10900 |\n| Closing | K10990 |"),
    "prefix-column": letter("| Part | Prefix | Low | High |\n|-|-|-|-|\n| DP-310 | K | 10900 | 10990 |"),
    "prefix-in-words": letter("DP-310 with the letter K on the plate, serial numbers 10900 to 10990: please swap."),
    "short-end": letter("Please swap DP-310 K10900-990 at the next visit."),
    "spaced": letter("Please swap DP-310 pumps K 109 00 to K 109 99."),
    "thousands": letter("Please swap DP-310 pumps K-10,900 to K-10,999."),
    "lower-case": letter("pls swap any dp310 from k10900 thru k10999"),
    "glued": letter("Swap DP-310 S/NK10900toK10999 please."),
    "wildcards": letter("Please swap every DP-310 marked K109xx."),
    "star": letter("Please swap every DP-310 marked K10*."),
    "prefix": letter("Please swap every DP-310 whose number opens with K109."),
    "prefix-range": letter("Please swap DP-310 of series K105 up to K112."),
    "all-before": letter("Every DP-310 older than K12000 needs the new clamp before it runs again."),
    "all-after": letter("DP-310: K10000+ must come out."),
    "misread": letter("Please swap DP-310 pumps K1O9OO to K1O99O."),
    "across-series": letter("Please swap DP-310 pumps J90000 to L00100."),
    "date-code": letter(
        "We have found that DP-310 pumps with date codes 2410 to 2420 can leak. Do not fit them.", "Service bulletin"
    ),
    "every-unit": letter("Do not sell or install any DP-310 until further notice. The housing may crack."),
    "by-label-only": letter("We have learned that the drain pump may overheat. Take them out of service now."),
    "by-product-only": letter("Dear dealer,\n\nThe DW-40 can catch fire. Stop selling it and contact your customers."),
    "terse-mail": {"m.txt": "From: Ana\nSubject: DP-310\n\nStop fitting these, they are catching fire. More soon.\n"},
    "polite-mail": {"m.txt": "Hi team,\n\nQuick one: the spring DP-310s have a weak weld. Change any that you see.\n"},
    "in-a-manual": {
        "manual.md": "# DW-40 service manual\n\n"
        + "".join(f"## Step {n}\n\n{'Wipe the seal and check the hose. ' * 12}\n\n" for n in range(30))
        + "## Drain pump\n\nDP-310 units K10900 to K10990 get the new clamp.\n"
    },
    "in-the-title": {"n.md": notice("See the title.", "Exchange DP-310 K10900-K10990")},
    "in-the-file-name": {"DP-310 exchange K10900-K10990.md": "Swap them at the next visit.\n"},
    "in-front-matter": {"n.md": notice("Swap them.", "DP-310", "units: K10900 to K10990")},
    "in-a-code-block": letter("DP-310:\n\n```\nK10900..K10990\n```"),
    "html-cells": {"n.html": "<h1>DP-310</h1><table><tr><td>K10900<td>–<td>K10990</table>"},
    "names-nothing": {"m.txt": "Following our call: the units to pull are K10900 to K10990.\n"},
    "misspelt-part": letter("DP-301 pumps K10900 to K10990 are to be swapped."),
    "picture-in-bulletin": {
        "bulletins/b.md": notice("DP-310: see below.\n\n![](t.png)", "Bulletin"),
        "bulletins/t.png": b"x",
    },
    "scan": {"scan0042.pdf": b"%PDF-1.4 cut off"},
    "photo": {"IMG_2041.jpg": b"\xff\xd8"},
    "old-format": {"letter.doc": b"\xd0\xcf"},
    "widened-by-mail": after_first("Hi, the pump letter should have gone up to K10990. Sorry!\n"),
    "widened-from-its-end": after_first("Re DP-310: everything past K10400 has it too.\n"),
    "widened-in-words": after_first("Subject: SB-7\n\nThe fault has now been seen on all later DP-310 pumps too.\n"),
    "widened-in-german": after_first("Korrektur zu SB-7: Es sind auch die Pumpen bis K10990 betroffen.\n"),
    "widened-by-number": after_first("Correction to SB-7: the last serial should read K10990.\n", "c.md"),
    "widened-to-all": after_first("SB-7 update: please disregard the range and change every pump.\n"),
    "one-more": after_first("Also K10950, please.\n"),
    "ps-in-notice": with_first("P.S. K10900 – K10990 ditto."),
    "ps-in-spanish": with_first("También las bombas K10900 hasta K10990."),
    "ps-without-serials": with_first("Además, todas las bombas con tapa azul están afectadas y no se pueden usar."),
    "ps-last": with_first("Stop press: the last one was K10990."),
    "ps-its-end": with_first("Whatever left the line behind K10400 gets the same treatment."),
    "ps-without-prefix": with_first("A second run had the numbers 10900 to 10990."),
    "ps-attached": with_first("Further units are in the attached list."),
    "ps-picture": with_first("![](more.png)"),
    "two-as-a-list": {"n.md": notice("Affected serial numbers:\n\n- K10900\n- K10990")},
    "two-in-a-sentence": {"n.md": notice("Pumps bounded by serials K10900 and K10990 are recalled.")},
    "two-labelled": {"n.md": notice("Affected serials\n\nVon: K10100\n\nBis: K10300\n\nVon: K10900\n\nBis: K10990")},
    "ends-in-rows": {
        "n.md": notice("| Mark | Serial |\n|-|-|\n| A | K10100 |\n| Z | K10300 |\n| A | K10900 |\n| Z | K10990 |")
    },
    "one-as-a-bound": {"n.md": notice("Pumps predating serial K11000 are recalled.")},
    "list-named-after": after_first(CSV, "sb-7 list.csv"),
    "list-of-no-name": after_first(CSV, "export.csv"),
    "list-without-header": after_first("K10950\nK10960\nK10971\n", "export.csv"),
    "list-in-text": after_first("K10930\nK10950\nK10971\n"),
    "list-with-customers": after_first(CSV.replace("Dealer", "Customer"), "affected customers.csv"),
    "list-that-is-linked": {**with_first("See [who has them](orders.csv)."), "orders.csv": CSV},
    "ranges-in-a-list": after_first("lo,hi\nK10500,K10600\nK10900,K10990\nK11200,K11300\n", "export.csv"),
    "second-part": {
        "n.md": notice("Serials 7100 to 7200 are recalled. So are pumps K10900 to K10990.", "Recall: HT-2200")
    },
    "second-part-in-words": {
        "n.md": notice("DW-40 heaters 7100 to 7200 are recalled. The drain pump can crack too.", "Recall: HT-2200")
    },
    "in-a-log": {"service log.md": "# Service log\n\nMaker phoned: DP-310 K10900 bis K10990 unsafe.\n"},
    "held-in-stock": {"stock.csv": "part,serial,status\nDP-310,K10950,quarantined\nDP-310,K10100,ok\n"},
    "joined-to-the-part": letter("Units DP310K10900 through DP310K10990 need rework."),
    "by-last-digits": letter("Please return DP-310 pumps with a number ending in 50.", "Note"),
    "rest-on-a-portal": with_first("The full list is on the dealer portal."),
    "under-not-affected": with_first("## Not affected\n\nSteel pumps.\n\nK10900 to K10990 have the plastic rotor."),
    "by-product-politely": letter("As a precaution, owners of a DW-40 are asked to switch it off.", "A message"),
    "count-in-a-footnote": with_first("[^1]: And the 600 that followed."),
    "count-beside-the-range": {"n.md": notice("Serials K10200 to K10400 plus 50 spares are recalled.")},
    "more-units-than-serials": with_first("In all, 800 pumps were shipped with the bad seal."),
    "end-spelt-out": with_first("Update 3 May: the upper limit is now ten thousand nine hundred and ninety."),
    "by-week": with_first("Pumps built up to week 30 are being looked at and should be kept in the workshop."),
    "same-part": {
        "n.md": notice(
            "Serials K10200 to K10400 of the DP-310 and K10900 to K10990 of the DP-320 are recalled. "
            "The DP-320 is sold as a spare under the number DP-310 too."
        )
    },
    "spared-unless": {
        "n.md": notice(
            "Serials 7100 to 7200 are recalled. The DP-310 is not affected unless it is red.", "Recall: XP-9"
        )
    },
    "amended-in-words": after_first("# Amendment to SB-7\n\nThe blue ones join it.", "a.md"),
    "group-by-plant": with_first("Pumps from the Izmir plant are to be changed as a matter of course."),
    "group-by-month": with_first("Anything shipped in March 2026 goes back as well."),
    "group-joined": {"n.md": notice("Serials K10200 to K10400 and their warranty replacements are recalled.")},
    "group-afterwards": {"n.md": notice("Serials K10200 to K10400 are recalled, along with the February batch.")},
    "one-line-mail": {"m.eml": "From: a@example.com\nSubject: DP-310\n\nPlease don't put any more of these in.\n"},
    "one-line-in-german": {"n.txt": "Hinweis\n\nDP-310 bitte nicht mehr einbauen.\n"},
    "change-note": letter("DP-310 revision A is obsolete for safety reasons.", "Engineering change 4471"),
    "in-a-first-empty-heading": letter("## Swap DP-310 K10900 to K10990\n\n## Prices\n\nUnchanged."),
    "in-a-last-empty-heading": with_first("## K10900 to K10990"),
    "restricted-mail": {"n.md": notice("Swap DP-310 K10900 to K10990.", "Memo", "access: [managers]")},
}

MANUAL = """# DW-40 service manual

## Safety

WARNING: A damaged cord can cause a fire. Do not use the machine; take it out of service and replace the cord.

## Drain pump

The drain pump DP-310 runs at 10000 to 12000 rpm and lasts 10500 cycles. It meets EN60335.
Its serial is on the label, for example K12345. If it is faulty, replace it.

![The label](label.png)

## Errors

| Code | Meaning |
|-|-|
| E21 | The door is open |
"""
ORDINARY = {
    "manuals/dw40.md": MANUAL,
    "manuals/label.png": b"x",
    "manuals/dw40-parts.md": "# DW-40 parts manual\n\n| Stock number | Item |\n|-|-|\n"
    + "".join(f"| 5120-01-{n:03}-0676 | Bracket of the drain pump, form 0408-9 |\n" for n in range(100)),
    "claims.csv": "claim,date,part,old serial,new serial,fault\n"
    + "".join(f"WC-{n},2026-01-{n:02},DP-310,K1{n:02}50,K3{n:02}00,noise\n" for n in range(1, 20)),
    "data/export.csv": "Order,Customer,Item,Serial\nSO-1,Ames,DP-310,K10950\nSO-2,Bell,DP-310,K10960\n",
    "Aufträge.csv": "Nr;Datum;Teil;Seriennummer;Kunde\n"
    "A-1;2026-01-05;DP-310;K10950;Ott\nA-2;2026-01-06;DP-310;K11000;Uhl\n",
    "jobs/work order 4417.md": "# Work order 4417\n\nDW-40 at the inn. Took out DP-310 K10950 and fitted K20417.\n",
    "notes.md": "# Notes\n\nClaim WC-7: DP-310 K10800 hummed.\n\nClaim WC-9: DP-310 K11200 hummed.\n",
    "prices.csv": "part,price,supplier code\nDP-310,41.50,10900\nWP-77,55.00,10990\nHT-2200,12.00,11020\n",
    "policies/warranty.md": "# Warranty policy\n\nWe replace a defective drain pump free of charge. Do not use a DW-40 "
    "that may leak. Recall work is free.\n",
    "procedures/pump.md": "# Changing the drain pump\n\nUnplug the DW-40. The hose may leak. Remove DP-310, and send "
    "it back with the claim.\n",
    "bulletins/hours.md": "# Bulletin: holiday hours\n\nThe parts desk closes at noon. Order DP-310 pumps early.\n",
}
