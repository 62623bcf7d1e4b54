"""Drawn labels, photographed by software. All are fictional."""

import io
from pathlib import Path

import numpy as np
import pillow_heif
import reportlab
import zxingcpp
from PIL import Image, ImageDraw, ImageFilter, ImageFont

pillow_heif.register_heif_opener()

FONTS = Path(reportlab.__file__).parent / "fonts"


def pack(serial, model="BP-36-2"):
    return ["Li-ion battery pack", f"Model: {model}", "36 V   14 Ah   504 Wh", f"S/N {serial}"]


def photo(lines, *, angle=4, size=(1000, 750), blur=0.6, barcode=None, format="JPEG", ink=20, paper=230, **options):
    """A tab in a line starts a second column."""
    label = Image.new("RGB", (900, 80 + 90 * len(lines) + 170 * bool(barcode)), (paper,) * 3)
    font = ImageFont.truetype(FONTS / "Vera.ttf", 52)
    for row, line in enumerate(lines):
        for column, piece in enumerate(line.split("\t")):
            ImageDraw.Draw(label).text((45 + 430 * column, 45 + 90 * row), piece, fill=(ink,) * 3, font=font)
    if barcode:
        bars = zxingcpp.create_barcode(barcode, zxingcpp.BarcodeFormat.Code128).to_image(scale=4)
        label.paste(Image.fromarray(np.asarray(bars)).resize((bars.shape[1], 140)), (45, 60 + 90 * len(lines)))
    scale = 0.75 * min(size) / label.width
    label = label.resize((round(label.width * scale), round(label.height * scale))).convert("RGBA")
    label = label.rotate(angle, Image.Resampling.BICUBIC, expand=True)
    grain = np.random.default_rng(0).integers(50, 62, size[::-1], dtype=np.uint8)
    scene = Image.fromarray(grain).convert("RGB")
    scene.paste(label, ((size[0] - label.width) // 2, (size[1] - label.height) // 2), label)
    scene.filter(ImageFilter.GaussianBlur(blur)).save(file := io.BytesIO(), format, **options)
    return file.getvalue()
