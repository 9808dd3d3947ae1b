"""Readers of PNG and OpenEXR, from the two formats' specifications, so that no library checks its own files."""

import itertools
import struct
import zlib


def paeth(left, up, corner):
    return min((left, up, corner), key=lambda value: abs(left + up - corner - value))


def read_png(path):
    """Rows of RGBA tuples, of a file with 8 bits a component."""
    data, at, chunks = path.read_bytes(), 8, {}
    while at < len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        chunks[kind] = chunks.get(kind, b"") + data[at + 8:at + 8 + size]
        at += size + 12
    width, height, depth, color = struct.unpack_from(">IIBB", chunks[b"IHDR"])
    assert (depth, color) == (8, 6)
    raw, stride = zlib.decompress(chunks[b"IDAT"]), 4 * width + 1
    rows, above = [], [0] * (4 * width + 4)
    for y in range(height):
        row = [0] * 4
        for i, byte in enumerate(raw[y * stride + 1:(y + 1) * stride]):
            left, up = row[i], above[i + 4]
            row.append((byte + (0, left, up, (left + up) // 2, paeth(left, up, above[i]))[raw[y * stride]]) % 256)
        rows.append([tuple(row[i:i + 4]) for i in range(4, len(row), 4)])
        above = row
    return rows


def read_exr(path):
    """Each channel's rows, of a scan-line file with ZIP compression and 32-bit values."""
    data, at, header = path.read_bytes(), 8, {}
    assert data[:4] == b"v/1\x01"
    while data[at]:
        name, _, rest = data[at:].split(b"\0", 2)
        [size] = struct.unpack_from("<I", rest)
        header[name] = rest[4:4 + size]
        at = len(data) - len(rest) + 4 + size
    channels = {chr(header[b"channels"][i]): "I?f"[header[b"channels"][i + 2]]
                for i in range(0, len(header[b"channels"]) - 1, 18)}
    width, height = (side + 1 for side in struct.unpack("<4i", header[b"dataWindow"])[2:])
    planes = {name: [] for name in channels}
    for offset in struct.unpack_from(f"<{(height + 15) // 16}Q", data, at + 1):
        top, size = struct.unpack_from("<ii", data, offset)
        block, lines = data[offset + 8:offset + 8 + size], min(16, height - top)
        if size < 4 * width * lines * len(channels):
            sums = bytes(itertools.accumulate(zlib.decompress(block), lambda a, b: (a + b - 128) % 256))
            block = bytes(itertools.chain(*zip(sums[:len(sums) // 2], sums[len(sums) // 2:])))
        for i, (_, name) in enumerate(itertools.product(range(lines), channels)):
            planes[name].append(list(struct.unpack_from(f"<{width}{channels[name]}", block, 4 * width * i)))
    return planes
