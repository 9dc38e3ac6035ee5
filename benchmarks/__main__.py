"""Runs the benchmarks and prints each one's table of ratios, in Markdown."""

import argparse
import importlib
from pathlib import Path

GROUPS = ("workloads", "compositor", "game", "shell", "converter", "audio")


def duration(microseconds: float | None) -> str:
    if microseconds is None:
        return ""
    return f"{microseconds:.1f} µs" if microseconds < 1000 else f"{microseconds / 1000:,.1f} ms"


def ratio(row: dict) -> float | None:
    """How many times as fast as its peer a row is."""
    return row["peer_us"] / row["ours_us"] if row.get("peer_us") and row["ours_us"] else None


def table(rows: list[dict]) -> str:
    lines = ["| Case | Ours | Beside | Its time | Ratio | Target |", "|---|--:|---|--:|--:|---|"]
    for row in rows:
        times, target = ratio(row), row.get("target")
        verdict = (
            f"{target:.3g}x, {'met' if times >= target else 'missed'}" if times and target else ""
        )
        cells = (
            row["name"],
            f"{row['megabytes']:.0f} MB" if "megabytes" in row else duration(row["ours_us"]),
            row.get("peer") or "",
            duration(row.get("peer_us")),
            f"{times:.3g}x" if times else "",
            verdict,
        )
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def chart(rows: list[dict], path: Path) -> None:
    """Draw the workloads' ratios as bars."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4.6), layout="constrained")
    axes, ratios = figure.subplots(), [ratio(row) for row in rows]
    colors = [
        "#187ba5" if times >= 2 else "#8ca5bd" if times >= 1 else "#de9429" for times in ratios
    ]
    axes.bar_label(axes.barh([row["name"] for row in rows], ratios, color=colors), fmt=" %.1fx")
    axes.axvline(1, color="black", linewidth=0.8)
    axes.axvline(2, color="black", linewidth=0.8, linestyle=":")
    axes.invert_yaxis()
    axes.set_xlabel("Times as fast as the faster of pygame-ce and Pyxel (dotted: the target)")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"any of {', '.join(GROUPS)} (default: all)")
    parser.add_argument("--quick", action="store_true", help="only check that they run")
    parser.add_argument("--chart", type=Path, metavar="PNG", help="draw the workloads' ratios")
    options = parser.parse_args()
    if unknown := set(options.groups) - set(GROUPS):
        parser.error(f"there is no benchmark {unknown.pop()!r}")
    for group in options.groups or GROUPS:
        rows = importlib.import_module(f"benchmarks.{group}").measure(options.quick)
        print(f"## {group.capitalize()}\n\n{table(rows)}\n", flush=True)
        if group == "workloads" and options.chart:
            chart(rows, options.chart)


if __name__ == "__main__":
    main()
