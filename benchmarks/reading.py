"""`read_table` against `pandas.read_csv`, and against itself on a tenth of the rows.

Run it with `python benchmarks/reading.py`. It prints ratios as a Markdown table.
"""

import tempfile
import tracemalloc
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from timing import fastest

from gdlib import read_table

ROWS = 1_000_000


def measurements(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(50, 20, (rows, 4)).round(2), columns=list("abcd"))
    return table.assign(town=random.choice(["Oslo", "Lima", "Pune"], rows), n=np.arange(rows))


def write_plain(table: pd.DataFrame, path: Path) -> dict[str, Any]:
    """Writes the file, and returns the options that pandas needs for it."""
    table.to_csv(path, index=False)
    return {}


def write_gaps(table: pd.DataFrame, path: Path) -> dict[str, Any]:
    """Every fiftieth cell of the last column is empty."""
    return write_plain(table.assign(n=table["n"].where(table["n"] % 50 > 0)), path)


def write_long(table: pd.DataFrame, path: Path) -> dict[str, Any]:
    """Numbers of up to 17 digits, as `to_csv` writes the results of a calculation."""
    return write_plain(table.assign(**table[list("abcd")] / 7), path)


def write_messy(table: pd.DataFrame, path: Path) -> dict[str, Any]:
    """pandas is told the layout, and leaves the prices as text."""
    prices = [f"{n:,} €".replace(",", ".") for n in table["n"] * 7]
    text = table.assign(n=prices, a=table["a"].where(table["a"] > 10)).to_csv(
        sep=";", decimal=",", na_rep="?", index=False, lineterminator="\r\n"
    )
    path.write_bytes(f"Survey\r\n\r\n{text}Source: made up\r\n".encode("utf-8-sig"))
    return {"sep": ";", "decimal": ",", "skiprows": 2, "na_values": "?"}


def peak_memory(path: Path, decimal: str | None) -> int:
    """What Python and NumPy allocate."""
    tracemalloc.start()
    read_table(path, decimal=decimal)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def main() -> None:
    print(f"| {ROWS:,} rows | Time ÷ `read_csv` | Time ÷ a tenth | Memory ÷ a tenth |")
    print("|---|---|---|---|")
    files = {
        "Plain CSV": write_plain,
        "With gaps": write_gaps,
        "Long numbers": write_long,
        "Messy": write_messy,
    }
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "small.csv"), Path(folder, "large.csv")
        for name, write in files.items():
            write(measurements(ROWS // 10), small)
            options = write(measurements(ROWS), large)
            decimal = options.get("decimal")  # the small file's prices could be read either way
            ours, theirs, tenth = fastest(
                partial(read_table, large, decimal=decimal),
                partial(pd.read_csv, large, low_memory=name != "Messy", **options),
                partial(read_table, small, decimal=decimal),
            )
            memory = peak_memory(large, decimal) / peak_memory(small, decimal)
            print(f"| {name} | {ours / theirs:.1f} | {ours / tenth:.1f} | {memory:.1f} |")


if __name__ == "__main__":
    main()
