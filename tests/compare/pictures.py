"""Pictures for the tests of `diff` and `tune`."""

import struct
import zlib
from pathlib import Path

GRAY, RED, BLACK, WHITE = (90, 90, 90, 255), (255, 0, 0, 255), (0, 0, 0, 255), (255, 255, 255, 255)


def save(path, boxes=(), size=(64, 40), ground=GRAY, depth=8, level=1):
    """Each box is x, y, width, height and a colour."""
    rows = [[ground] * size[0] for _ in range(size[1])]
    for x, y, width, height, color in boxes:
        for row in rows[y : y + height]:
            row[x : x + width] = [color] * width
    code = ">4B" if depth == 8 else ">4H"
    data = b"".join(b"\0" + b"".join(struct.pack(code, *pixel) for pixel in row) for row in rows)
    chunks = [b"IHDR" + struct.pack(">2I5B", *size, depth, 6, 0, 0, 0), b"IDAT" + zlib.compress(data, level), b"IEND"]
    framed = [struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks]
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))
