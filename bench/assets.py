"""The meshes, textures and rate images of the workloads, as the bytes that a scene loads."""
import math
import random
from array import array
from typing import Iterable

RATE_CODES = (0, 1, 4, 5, 6, 9, 10)


def floats(rows: Iterable[Iterable[float]]) -> bytes:
    return array("f", (value for row in rows for value in row)).tobytes()


def grid_indices(columns: int, rows: int) -> bytes:
    """Two anticlockwise triangles for each cell of a grid whose vertices are stored by row."""
    width = columns + 1
    corners = (y * width + x for y in range(rows) for x in range(columns))
    return array("I", (i + step for i in corners for step in (0, 1, width, width, 1, width + 1))).tobytes()


def quad_indices(count: int) -> bytes:
    return array("I", (4 * quad + step for quad in range(count) for step in (0, 1, 2, 2, 1, 3))).tobytes()


def sphere(cells: int) -> bytes:
    """Position, normal and texture coordinates."""
    def vertex(u: float, v: float) -> tuple[float, ...]:
        ring = math.sin(math.pi * v)
        point = ring * math.sin(2 * math.pi * u), -math.cos(math.pi * v), ring * math.cos(2 * math.pi * u)
        return *point, *point, u, v

    return floats(vertex(x / cells, y / cells) for y in range(cells + 1) for x in range(cells + 1))


def placements(count: int) -> bytes:
    """Centres and radii, in no order of depth."""
    uniform = random.Random(1).uniform
    return floats((uniform(-9, 9), uniform(-5, 5), uniform(-8, 0), uniform(1.0, 2.0)) for _ in range(count))


def terrain(cells: int) -> bytes:
    """Position and normal of hills that fill the picture."""
    def vertex(x: float, y: float) -> tuple[float, ...]:
        sin_x, cos_x, sin_y, cos_y = math.sin(2 * x), math.cos(2 * x), math.sin(2 * y), math.cos(2 * y)
        return x, y, 0.4 * sin_x * sin_y, -0.8 * cos_x * sin_y, -0.8 * sin_x * cos_y, 1

    return floats(vertex(16 * x / cells - 8, 9 * y / cells - 4.5) for y in range(cells + 1) for x in range(cells + 1))


def cube() -> bytes:
    """Position and normal of six quads."""
    def turned(vector: tuple[int, int, int], axis: int) -> tuple[int, ...]:
        return vector[axis:] + vector[:axis]

    return floats(turned((x * side, y, side), axis) + turned((0, 0, side), axis)
                  for axis in range(3) for side in (-1, 1) for y in (-1, 1) for x in (-1, 1))


def sprites(count: int) -> bytes:
    """Position, texture coordinates and tint of turned squares."""
    uniform = random.Random(2).uniform
    vertices = []
    for _ in range(count):
        centre = complex(uniform(-16 / 9, 16 / 9), uniform(-1, 1))
        angle = uniform(0, 2 * math.pi)
        side = uniform(0.15, 0.3) * complex(math.cos(angle), math.sin(angle))
        tint = [uniform(0.3, 1) for _ in range(4)]
        for u, v in (0, 0), (1, 0), (0, 1), (1, 1):
            corner = centre + side * complex(u - 0.5, v - 0.5)
            vertices.append([corner.real * 9 / 16, corner.imag, u, v, *tint])
    return floats(vertices)


def checks(size: int, seed: int) -> bytes:
    """RGBA squares of random colours, with grain."""
    source = random.Random(seed)
    squares = [source.randbytes(4) for _ in range(16 * 16)]
    bands = [b"".join(squares[16 * band + x * 16 // size] for x in range(size)) for band in range(16)]
    plain = b"".join(bands[y * 16 // size] for y in range(size))
    return bytes(color * 7 // 8 + grain // 8 for color, grain in zip(plain, source.randbytes(len(plain))))


def puff(size: int) -> bytes:
    """RGBA that fades towards its rim."""
    texels = bytearray(checks(size, 3))
    texels[3::4] = bytes(round(255 * max(0.0, 1 - math.hypot(2 * x / size - 1, 2 * y / size - 1) ** 2))
                         for y in range(size) for x in range(size))
    return bytes(texels)


def changing_rates(columns: int, rows: int) -> bytes:
    """Every texel differs from all eight of its neighbours."""
    return bytes(RATE_CODES[(x + 3 * y) % len(RATE_CODES)] for y in range(rows) for x in range(columns))


def foveated_density(columns: int, rows: int) -> bytes:
    def level(x: float, y: float) -> int:
        return (255, 127, 63)[sum(math.hypot(x, y) > edge for edge in (0.25, 0.43))]

    return bytes(level(x / columns - 0.5, y / rows - 0.5) for y in range(rows) for x in range(columns) for _ in "rg")
