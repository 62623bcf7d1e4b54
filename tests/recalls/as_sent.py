"""Fictional notices in the files that makers send. Each is (files, the recalled unit, whether its range is plain)."""

from email.message import EmailMessage

from tests.support.office import slides, word, xlsx
from tests.support.pdfs import Sheet
from tests.support.recalls import notice

FIRST = {
    "sb-7.md": notice(
        "Drain pumps DP-310 with serials K10200 to K10400 are recalled. Stop using the machine.", front="id: SB-7"
    )
}
PUMP = "DP-310 serial K10950"


def mail(subject, body, attachment=None, html=False):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "quality@example.com", "dealers@example.com", subject
    message["Date"] = "Tue, 03 Mar 2026 09:12:00 +0100"
    message.set_content(body, subtype="html" if html else "plain")
    if attachment:
        message.add_attachment(attachment[1], maintype="application", subtype="octet-stream", filename=attachment[0])
    return message.as_bytes()


def docx(title, *parts):
    def build(document):
        document.add_heading(title, 1)
        for part in parts:
            if isinstance(part, str):
                document.add_paragraph(part)
                continue
            table = document.add_table(len(part), len(part[0]))
            for row, cells in zip(table.rows, part, strict=True):
                for cell, text in zip(row.cells, cells, strict=True):
                    cell.text = text

    return word(build)


def pdf(title, *lines):
    sheet = Sheet().heading(title)
    for line in lines:
        if line is None:
            sheet.turn()
        elif isinstance(line, str):
            sheet.line(line, gap=2)
        else:
            sheet.row(line, [72 + 120 * column for column in range(len(line))])
    return sheet.saved()


def deck(presentation):
    for title, text in [
        ("Dealer call, March", "Prices\nTraining dates"),
        ("DW-40 drain pump", "Impeller cracks, water reaches the motor\nSwap on sight: K109xx\nLabour 0.5 h"),
    ]:
        slide = presentation.slides.add_slide(presentation.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, text


AS_SENT = {
    "pdf-bulletin-with-fields": (
        {
            "tsb.pdf": pdf(
                "Safety Recall 26-014",
                "Date: 3 March 2026",
                "Subject: drain pump DP-310 may overheat",
                "Models: DW-40",
                "Serial range: K10900 thru K10990",
                "Stop using the machine until the pump is replaced. Labour allowance is 0.6 hours.",
            )
        },
        PUMP,
        True,
    ),
    "pdf-range-broken-over-pages": (
        {
            "r.pdf": pdf(
                "Product recall: drain pump DP-310",
                "Stop using the machine. The recall covers serial numbers K10100 to K10150 and K10900",
                None,
                "to K10990. Dealers will be sent new pumps.",
            )
        },
        PUMP,
        True,
    ),
    "pdf-table-by-plant": (
        {
            "r.pdf": pdf(
                "Safety recall: drain pump DP-310",
                "Stop using the machines listed below.",
                ("Plant", "Beginning S/N", "Ending S/N", "Quantity"),
                ("Lodz", "K10100", "K10180", "81"),
                ("Izmir", "K10900", "K10990", "91"),
            )
        },
        PUMP,
        True,
    ),
    "pdf-cut-in": (
        {
            "pi.pdf": pdf(
                "Product improvement programme 88",
                "A sealed connector was introduced on the DP-310 at serial K11200.",
                "Earlier pumps must be retrofitted at no charge before the machine is used again.",
            )
        },
        PUMP,
        False,
    ),
    "docx-form": (
        {
            "fsn.docx": docx(
                "Urgent Field Safety Notice",
                [
                    ["Reference", "FSN-2026-03"],
                    ["Product", "Drain pump DP-310"],
                    ["Affected serial numbers", "K10900 - K10990"],
                    ["Action", "Stop using the machine."],
                ],
            )
        },
        PUMP,
        True,
    ),
    "docx-start-and-quantity": (
        {
            "r.docx": docx(
                "Safety recall: drain pump DP-310",
                "Stop using the machine.",
                [["Batch", "Serial", "Pieces"], ["A", "K10200", "40"], ["B", "K10500", "25"], ["C", "K10900", "90"]],
            )
        },
        PUMP,
        False,
    ),
    "docx-spare-parts-too": (
        {
            "r.docx": docx(
                "Safety recall: drain pump DP-310",
                "Serial numbers K10200 to K10400 are recalled. Stop using the machine.",
                "Pumps supplied as spare parts between January and April 2026 must be returned too, whatever "
                "their number.",
            )
        },
        PUMP,
        False,
    ),
    "docx-two-parts": (
        {
            "r.docx": docx(
                "Safety recall: DW-40 and DW-60 drain pumps",
                "Stop using the machine.",
                [["Part", "From", "To"], ["DP-320", "K10100", "K10300"], ["DP-310", "K10900", "K10990"]],
            )
        },
        PUMP,
        True,
    ),
    "docx-kit-holds-the-part": (
        {
            "r.docx": docx(
                "Safety recall: service kit SK-900",
                "All SK-900 kits are recalled. Stop using machines that were repaired with one.",
                "Contents of the kit: one WP-77, two hose clips and a gasket.",
            )
        },
        "WP-77 serial W55012",
        False,
    ),
    "mail-with-sheet": (
        {
            "m.eml": mail(
                "Recall DP-310: your units",
                "Dear partner,\n\nThe pumps in the attached sheet are recalled. Stop using them.\n\nQuality",
                ("units.xlsx", xlsx([["Serial", "Delivery note"], ["K10931", 88120], ["K10950", 88121]])),
            )
        },
        PUMP,
        True,
    ),
    "mail-reply-corrects": (
        {
            **FIRST,
            "m.eml": mail(
                "RE: SB-7",
                "Sorry, typo in the bulletin: the upper limit should end in 990 and not 400.\n\n> Is SB-7 final?",
            ),
        },
        PUMP,
        False,
    ),
    "mail-html": (
        {
            "m.eml": mail(
                "STOP SALE: DP-310 drain pump",
                "<p>Stop selling and using <b>DP-310</b> pumps with serial numbers <b>K10900</b>&nbsp;&ndash;&nbsp;"
                "<b>K10990</b>.</p>",
                html=True,
            )
        },
        PUMP,
        True,
    ),
    "mail-portal": (
        {
            "m.eml": mail(
                "Action required: DW-40",
                "A campaign is open on some DW-40 drain pumps. Enter each serial in the dealer portal to see "
                "whether it is included.",
            )
        },
        PUMP,
        False,
    ),
    "mail-quarantine": (
        {
            "m.eml": mail(
                "Pumps from last week",
                "Hi all,\n\nPlease pull every DP-310 from the February shipment off your vans and keep them in "
                "the cage until you hear from us. Two have melted.\n\nThanks",
            )
        },
        PUMP,
        False,
    ),
    "mail-forwarded-quoted": (
        {
            "m.eml": mail(
                "Fwd: Safety recall DP-310",
                "FYI\n\n> We are recalling drain pump DP-310, serial numbers K10900\n> to K10990. Stop using the\n"
                "> machine.\n",
            )
        },
        PUMP,
        True,
    ),
    "swedish": (
        {"s.docx": docx("Servicemeddelande 12", "Byt avloppspump DP-310 fr.o.m. K10900 t.o.m. K10990 omgående.")},
        PUMP,
        False,
    ),
    "portuguese-by-date": (
        {"p.pdf": pdf("Comunicado", "As bombas DP-310 fabricadas em fevereiro de 2026 devem ser trocadas.")},
        PUMP,
        False,
    ),
    "turkish": (
        {"t.txt": "Servis duyurusu\n\nMart ayında üretilen DP-310 pompalarını kullanmayın, yangın tehlikesi var."},
        PUMP,
        False,
    ),
    "bilingual-wider-in-french": (
        {
            "r.md": notice(
                "Serials K10200 to K10400 are recalled. Stop using the machine.\n\n## Français\n\n"
                "Les pompes K10200 à K10400 sont rappelées, ainsi que toutes celles livrées au Québec."
            )
        },
        PUMP,
        False,
    ),
    "amendment-by-count": (
        {**FIRST, "rev.md": "# SB-7, revision B\n\nThe population grows from 201 to 791 units. The start is the same."},
        PUMP,
        False,
    ),
    "amendment-lifts-exception": (
        {
            "sb-7.md": notice(
                "Serials K10900 to K10990 are recalled, except those ending in 0. Stop using the machine.",
                front="id: SB-7",
            ),
            "add.md": "# Addendum to SB-7\n\nThe exception is withdrawn with immediate effect.",
        },
        PUMP,
        False,
    ),
    "amendment-adds-a-part": (
        {**FIRST, "add.md": "# Supplement 1 to SB-7\n\nThe same applies to the DP-320, in the same range."},
        "DP-320 serial K10300",
        False,
    ),
    "amendment-extends": (
        {
            **FIRST,
            "add.pdf": pdf(
                "Expansion of safety recall SB-7",
                "This notice extends SB-7 to DP-310 drain pumps with serial numbers K10401 through K11000.",
            ),
        },
        PUMP,
        True,
    ),
    "date-code-in-the-serial": (
        {
            "r.md": notice(
                "The serial number reads YYWW-NNNN. Pumps made in weeks 7 to 12 of 2026 are recalled, as are "
                "serials 2549-0100 to 2549-0180. Stop using the machine."
            )
        },
        "DP-310 serial 2609-0412",
        False,
    ),
    "date-codes": (
        {"r.md": notice("Pumps with date codes 2607 through 2612 (YYWW) are recalled. Stop using the machine.")},
        "DP-310 date code 2609",
        True,
    ),
    "serials-or-build-dates": (
        {
            "r.md": notice(
                "Stop using the machine.\n\n| Market | Affected |\n|-|-|\n| Europe | K10200 to K10400 |\n"
                "| North America | built 02/2026 - 04/2026 |"
            )
        },
        PUMP,
        False,
    ),
    "sheet-with-title": (
        {
            "campaign 26-3.xlsx": xlsx(
                [
                    ["Safety recall 26-3: drain pump DP-310"],
                    [],
                    ["Dealer", "Serial no.", "Status"],
                    ["North", "K10931", "open"],
                    ["North", "K10950", "open"],
                ]
            )
        },
        PUMP,
        True,
    ),
    "slides": ({"call.pptx": slides(deck)}, PUMP, False),
    "renumbered-part": (
        {
            "r.html": "<h1>Safety recall: heater HT-2100</h1><p>Heaters HT-2100 with serials H5000 to H5900 are "
            "recalled. Stop using the machine.</p><p>Since 2025 our price list shows it as HT-2200.</p>"
        },
        "HT-2200 serial H5400",
        False,
    ),
    "footnote": (
        {
            "r.md": notice(
                "Serials K10200 to K10400* are recalled. Stop using the machine.\n\nCall your dealer for a new pump."
                "\n\n\\* Plus any pump that was rebuilt at our Leeds depot."
            )
        },
        PUMP,
        False,
    ),
}
