"""The benchmark's table and chart."""

from dataclasses import dataclass
from html import escape


@dataclass(frozen=True)
class Row:
    """One comparison. Both figures are costs, so less is better."""

    work: str
    ours: str  # The name of a figure.
    peer_name: str
    peer: str
    unit: str = "ns"


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def table(rows: list[Row], figures: dict[str, float]) -> str:
    """Leaves out the rows whose peer is not installed."""
    lines = ["| Work | urlsieve | Peer | Its figure | Ratio |", "|---|--:|---|--:|--:|"]
    for row in rows:
        if row.ours in figures and row.peer in figures:
            ours, peer = figures[row.ours], figures[row.peer]
            lines.append(
                f"| {row.work} | {number(ours)} {row.unit} | {row.peer_name} "
                f"| {number(peer)} {row.unit} | {number(peer / ours)}x |"
            )
    return "\n".join(lines) + "\n"


def chart(title: str, bars: list[tuple[str, float]]) -> str:
    """Horizontal bars, in nanoseconds. Ours are told by their labels."""
    width, left, step = 760, 270, 30
    height = 56 + step * len(bars)
    scale = (width - left - 80) / max(value for _, value in bars)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        'font-family="sans-serif" font-size="14" role="img">',
        f"<title>{escape(title)}</title>",
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
        f'<text x="16" y="26" font-weight="bold">{escape(title)}</text>',
    ]
    for i, (label, value) in enumerate(sorted(bars, key=lambda bar: bar[1])):
        top = 44 + step * i
        color = "#1a73b8" if label.startswith("urlsieve") else "#a8adb3"
        parts += [
            f'<text x="{left - 10}" y="{top + 15}" text-anchor="end">{escape(label)}</text>',
            f'<rect x="{left}" y="{top}" width="{value * scale:.0f}" height="20" fill="{color}"/>',
            f'<text x="{left + value * scale + 8:.0f}" y="{top + 15}">{value:.0f} ns</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])
