#!/usr/bin/env python3
"""Writes the PNG files of the examples. Needs Pillow and the DejaVu fonts."""
import math
import random
from pathlib import Path
from typing import Callable

from PIL import Image, ImageDraw, ImageFont

Color = tuple[float, float, float]

SIZE = 256
PANEL = 256
_random = random.Random(1)
LATTICE = [[_random.random() for _ in range(64)] for _ in range(64)]


def mix(a: float, b: float, t: float) -> float:
    return a + (b - a) * t


def noise(u: float, v: float) -> float:
    """Five octaves of value noise between 0 and 1, which repeat every unit."""
    total = 0.0
    for period in (4, 8, 16, 32, 64):
        (x, s), (y, t) = divmod(u * period, 1), divmod(v * period, 1)
        rows = [[LATTICE[int(y + j) % period][int(x + i) % period] for i in (0, 1)] for j in (0, 1)]
        top, bottom = (mix(row[0], row[1], s * s * (3 - 2 * s)) for row in rows)
        total += mix(top, bottom, t * t * (3 - 2 * t)) * 2 / period
    return total


def marble(u: float, v: float) -> Color:
    vein = math.exp(-7 * abs(math.sin(2 * math.pi * (u + v) + 11 * noise(u, v))))
    light = 1 - 0.4 * vein - 0.2 * noise(v, u)
    return light, light * (1 - 0.1 * vein), light * (1 - 0.15 * vein)


def tiles(u: float, v: float) -> Color:
    """Eight-pointed stars with crosses between them."""
    x, y = abs(u - 0.5), abs(v - 0.5)
    star = min(max(x, y), (x + y) / math.sqrt(2)) - 0.25 * math.sqrt(2)
    bands = [(-0.26, (0.75, 0.38, 0.06)), (-0.17, (0.015, 0.04, 0.16)), (-0.145, (0.85, 0.8, 0.7)),
             (-0.02, (0.02, 0.24, 0.3)), (0.012, (0.85, 0.8, 0.7)), (0.022, (0.1, 0.06, 0.04))]
    red, green, blue = next((color for edge, color in bands if star < edge), (0.5, 0.25, 0.13))
    wear = marble(u, v)[0]
    return red * wear, green * wear, blue * wear


def clouds(u: float, v: float) -> Color:
    density = noise(u, v)
    return density, density, density


def materials(layers: list[Callable[[float, float], Color]]) -> Image.Image:
    fine = 2 * SIZE
    image = Image.new("RGB", (fine, fine * len(layers)))
    image.putdata([tuple(round(255 * c) for c in layer((x + 0.5) / fine, (y + 0.5) / fine))
                   for layer in layers for y in range(fine) for x in range(fine)])
    return image.reduce(2)


def rate_code(x: float, y: float) -> int:
    """For an offset from the gaze in picture heights. Between square rates, fragments lie along the ring."""
    halvings = sum(math.hypot(x / 1.25, y) > edge for edge in (0.27, 0.36, 0.52, 0.63))
    short, long = halvings // 2, (halvings + 1) // 2
    return short << 2 | long if abs(x) / 1.25 > abs(y) else long << 2 | short


def foveated_rates(columns: int, rows: int) -> Image.Image:
    image = Image.new("L", (columns, rows))
    image.putdata([rate_code((x + 0.5 - columns / 2) / rows, (y + 0.5) / rows - 0.47)
                   for y in range(rows) for x in range(columns)])
    return image


def rings(size: tuple[int, int], centres: list[tuple[int, int]], step: float, codes: list[int]) -> Image.Image:
    """A rate attachment with one of `codes` for every `step` texels from the nearest centre."""
    def code(x: float, y: float) -> int:
        distance = min(math.hypot(x - centre[0], y - centre[1]) for centre in centres)
        return codes[min(int(distance / step), len(codes) - 1)]

    image = Image.new("L", size)
    image.putdata([code(x + 0.5, y + 0.5) for y in range(size[1]) for x in range(size[0])])
    return image


def captions(size: tuple[int, int], rows: dict[int, list[str]]) -> Image.Image:
    """A background with a line of text for each panel, at the heights that `rows` names."""
    image = Image.new("L", size, 24)
    font = ImageFont.truetype("DejaVuSans.ttf", 15)
    for y, texts in rows.items():
        for column, text in enumerate(texts):
            ImageDraw.Draw(image).text((PANEL * (column + 0.5), y), text, fill=230, font=font, anchor="mm")
    return image


def density(size: int) -> Image.Image:
    """A layer for each eye, whose sharp centre is towards the nose. 127 and 63 ask for 2 and 4 pixels."""
    def texel(x: float, y: float) -> tuple[int, int, int]:
        level = (255, 127, 63)[sum(math.hypot(x, y) > edge for edge in (0.25, 0.43))]
        return level, level, 0

    image = Image.new("RGB", (size, 2 * size))
    image.putdata([texel((x + 0.5) / size - centre, (y + 0.5) / size - 0.5)
                   for centre in (0.55, 0.45) for y in range(size) for x in range(size)])
    return image


def main() -> None:
    ops = ["KEEP", "REPLACE", "MIN", "MAX", "MUL"]
    images = {
        "foveated/materials.png": materials([tiles, marble, clouds]),
        "foveated/rates.png": foveated_rates(120, 68),
        "foveated/density.png": density(32),
        "combiners/rates.png": rings((80, 36), [(8 + 16 * i, 28) for i in range(5)], 2.2, [0, 4, 5, 6, 10]),
        "combiners/captions.png": captions((1280, 576), {18: [f"{op}(2x2, primitive)" for op in ops],
                                                         306: [f"{op}(2x2, attachment)" for op in ops]}),
        "nv-enums/rates.png": rings((80, 36), [(16, 18)], 3.3, [12, 11, 0, 4, 5, 15]),
        "nv-enums/captions.png": captions((1280, 576), {
            16: ["attachment: 4 per pixel inside,", "no invocations outside", "4 per pixel", "2 per pixel",
                 "1 per pixel"],
            560: ["", "", "1 per 2x1 pixels", "1 per 2x2 pixels", "no invocations"]}),
    }
    for name, image in images.items():
        image.save(Path(__file__).parent / name, optimize=True)


if __name__ == "__main__":
    main()
