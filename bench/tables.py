"""Prints Markdown tables, and compares the pictures behind them."""
from typing import Iterable

# Pictures agree when at most this share of their components is further apart than filtering and rounding explain.
CLOSE_ENOUGH = 16
MAX_DIFFERING_SHARE = 0.01
COMPARISON_STRIDE = 7  # bytes; it shares no factor with a texel or a row


def differing_share(ours: bytes, theirs: bytes) -> float:
    pairs = zip(ours[::COMPARISON_STRIDE], theirs[::COMPARISON_STRIDE], strict=True)
    return sum(abs(a - b) > CLOSE_ENOUGH for a, b in pairs) * COMPARISON_STRIDE / len(ours)


def print_row(cells: Iterable[str]) -> None:
    first, *rest = cells
    print(f"| {first:<16} |" + "".join(f" {cell:>18} |" for cell in rest), flush=True)


def print_heading(title: str, columns: list[str]) -> None:
    print(f"\n{title}\n")
    print_row(columns)
    print_row(["---"] + ["---:"] * (len(columns) - 1))


def print_times(name: str, times: list[float], ratios: list[float]) -> None:
    """The first time is what the others' ratios are taken against."""
    print_row([name, f"{times[0]:.1f}", *(f"{time:.1f} ({ratio:.2f}x)" for time, ratio in zip(times[1:], ratios))])


def print_speedups(name: str, times: list[float]) -> None:
    print_times(name, times, [times[0] / time for time in times[1:]])
