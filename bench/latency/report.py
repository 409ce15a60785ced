"""The figures as a Markdown table and as a chart. `results` maps "Slurm", "Sluice" and "floor" to {figure: value}."""
import math
from typing import NamedTuple


class Row(NamedTuple):
    figure: str
    meaning: str
    label: str
    unit: str = "ms"


COMPARED = [
    Row("submit", "One `sbatch`, from start to exit", "sbatch"),
    Row("turnaround", "From calling `sbatch` to the job's first effect", "sbatch, until the job runs"),
    Row("srun-1", "A whole `srun` of one task", "srun, 1 task"),
    Row("srun-64", "The same of 64 tasks on four nodes", "srun, 64 tasks"),
    Row("array", "2,000 short tasks of an array, run to their end", "A task of an array", "jobs/s"),
    Row("chain", "One link of an `afterok` chain", "A link of a chain"),
    Row("squeue-all", "`squeue` with 5,000 jobs", "squeue, 5,000 jobs"),
    Row("squeue-one", "`squeue -j` among them", "squeue -j"),
    Row("sacct-one", "`sacct -j` among them", "sacct -j"),
]

# Whose figure, and the row.
OTHERS = [
    ("floor", Row("floor-call", "An empty program, from start to exit", "", "ms")),
    ("floor", Row("floor-64", "The tasks of `srun-64`, started by `xargs`", "", "ms")),
    ("floor", Row("floor-array", "The tasks of `array`, started by `xargs -P8`", "", "jobs/s")),
    ("Sluice", Row("up", "`./sluice up` on a built checkout, with a new home", "", "s")),
    ("Sluice", Row("idle-memory", "The daemon and its launcher, resident after 20 s", "", "MB")),
    ("Sluice", Row("used-memory", "The same after the benchmark", "", "MB")),
    ("Sluice", Row("idle-cpu", "Their CPU time while idle", "", "% of a core")),
    ("Sluice", Row("job-memory", "What a running job costs beside itself", "", "MB")),
]


def number(value):
    """With three significant digits from 100 on, and two below."""
    if value >= 100:
        return f"{float(f'{value:.3g}'):,.0f}"
    return f"{value:.0f}" if value >= 9.95 else f"{value:.1f}" if value >= 0.995 else f"{value:.2f}"


def milliseconds(row, value):
    return 1000 / value if row.unit == "jobs/s" else value


def gain(row, results):
    slurm, sluice = (milliseconds(row, results[name][row.figure]) for name in ("Slurm", "Sluice"))
    return f"{number(slurm / sluice)}×"


def tables(results):
    def cell(name, row):
        value = results.get(name, {}).get(row.figure)
        return "" if value is None else f"{number(value)} {row.unit}".replace(" %", "%")

    lines = ["| Figure | What it is | Slurm | Sluice | Gain |", "|---|---|---|---|---|"]
    for row in COMPARED:
        slurm, sluice = cell("Slurm", row), cell("Sluice", row)
        if slurm or sluice:
            both = gain(row, results) if slurm and sluice else ""
            lines.append(f"| `{row.figure}` | {row.meaning} | {slurm} | {sluice} | {both} |")
    lines += ["", "| Figure | What it is | Result |", "|---|---|---|"]
    for name, row in OTHERS:
        result = cell(name, row)
        if row.figure == "floor-array" and "array" in results.get("Sluice", {}):
            result += f"; Sluice reaches {results['Sluice']['array'] / results['floor'][row.figure]:.0%}"
        if result:
            lines.append(f"| `{row.figure}` | {row.meaning} | {result} |")
    return "\n".join(lines) + "\n"


def chart(results):
    """A line for each row, from Sluice's time to Slurm's, on a logarithmic axis."""
    width, left, right, top, step = 760, 240, 640, 72, 30
    colours = {"Sluice": "#0b6bcb", "Slurm": "#6b7280"}
    times = [{name: milliseconds(row, results[name][row.figure]) for name in colours} for row in COMPARED]
    low = math.floor(math.log10(min(min(pair.values()) for pair in times)))
    high = math.ceil(math.log10(max(max(pair.values()) for pair in times)))
    bottom = top + step * len(COMPARED) - step // 2

    def x(ms):
        return round(left + (right - left) * (math.log10(ms) - low) / (high - low), 1)

    def text(at_x, at_y, words, anchor="start", fill="#1f2937", weight="normal"):
        return f'<text x="{at_x:g}" y="{at_y}" text-anchor="{anchor}" fill="{fill}" font-weight="{weight}">{words}</text>'

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 36}" '
        f'viewBox="0 0 {width} {bottom + 36}" font-family="sans-serif" font-size="13">',
        "<title>The time that everyday work takes under Sluice and under Slurm</title>",
        '<rect width="100%" height="100%" fill="white"/>',
        text(16, 30, "Milliseconds, on a logarithmic axis", weight="bold"),
        text(width - 16, 30, "Gain", "end", weight="bold"),
    ]
    for at, (name, colour) in zip((400, 490), colours.items()):
        parts += [f'<circle cx="{at}" cy="25" r="6" fill="{colour}"/>', text(at + 12, 30, name, fill=colour)]
    for power in range(low, high + 1):
        at = x(10**power)
        parts.append(f'<path d="M{at} {top - step // 2}V{bottom}" stroke="#e5e7eb"/>')
        parts.append(text(at, bottom + 20, f"{10**power:,g}", "middle", colours["Slurm"]))
    for index, (row, pair) in enumerate(zip(COMPARED, times)):
        y = top + index * step
        parts.append(text(16, y + 5, row.label))
        parts.append(f'<path d="M{x(pair["Sluice"])} {y}H{x(pair["Slurm"])}" stroke="#cbd5e1" stroke-width="3"/>')
        for name, ms in pair.items():
            offset, anchor = (-11, "end") if ms == min(pair.values()) else (11, "start")
            parts.append(f'<circle cx="{x(ms)}" cy="{y}" r="6" fill="{colours[name]}"/>')
            parts.append(text(x(ms) + offset, y + 5, number(ms), anchor, colours[name]))
        parts.append(text(width - 16, y + 5, gain(row, results), "end", weight="bold"))
    return "\n".join(parts + ["</svg>\n"])
