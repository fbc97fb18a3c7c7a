"""Tests of the installed package. JARNEVON_PROGRAM and JARNEVON_C name the program and examples/c's `choose`."""

import csv
import os
import random
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

import jarnevon

ROOT = Path(__file__).parents[2]


class Package(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def test_rows_are_added_fitted_pruned_and_saved(self) -> None:
        table = jarnevon.Table("copy", "mi300x")
        for n in range(10, 400, 10):
            table.add({"block": 64}, 10.0, n=n, dtype="f16")
            table.add({"block": 256}, 20.0 if n < 100 else 5.0, n=n, dtype="f16")
        self.assertEqual(table.select(n=20, dtype="f16").source, "measured")
        table.fit()
        table.save(self.folder / "t.csv")
        loaded = jarnevon.load(self.folder / "t.csv")
        choice = loaded.select(n=333, dtype="f16")
        self.assertEqual((choice.parameters, choice.source), ({"block": 256}, "class"))
        self.assertEqual(loaded.select(lambda config: config["block"] == 64, n=333).id, "block=64")
        self.assertEqual([one.id for one in loaded.rank(n=15.5)], ["block=64", "block=256"])
        self.assertEqual((len(loaded.rows()), loaded.rows()[0]["n"]), (78, 10))
        self.assertGreater(loaded.evaluate()["classes"], 0.9)
        self.assertEqual({row["candidate"] for row in loaded.prune(1).rows()}, {"block=256"})
        self.assertRaisesRegex(ValueError, "no field 'm'", lambda: loaded.select(m=1))
        self.assertRaisesRegex(jarnevon.Error, "no candidate", lambda: loaded.select(lambda _: False, n=1))
        self.assertRaisesRegex(jarnevon.Error, "missing.csv", lambda: jarnevon.load(self.folder / "missing.csv"))

    def test_a_function_is_tuned(self) -> None:
        tried = set()

        def measure(config: dict[str, Any], n: int) -> float:
            tried.add((n, config["x"], config["y"]))
            if config["y"] == 0:
                raise RuntimeError("out of resources")
            return float(10 + abs(config["x"] - n) + abs(config["y"] - 20))

        axes = {"x": range(40), "y": range(40)}
        shapes = [{"n": 5}, {"n": 7}]
        table = jarnevon.tune(measure, axes, restriction=lambda c: c["x"] < c["y"], workloads=shapes, evaluations=60)
        self.assertEqual(table.select(n=7).parameters, {"x": 7, "y": 20})
        self.assertLessEqual(len(tried), 120)
        self.assertRaisesRegex(
            jarnevon.Error, "admit none", lambda: jarnevon.tune(measure, axes, restriction=lambda _: False)
        )
        self.assertRaisesRegex(jarnevon.Error, "TypeError", lambda: jarnevon.tune(measure, {"x": [1]}))

    @unittest.skipUnless({"JARNEVON_DATA", "JARNEVON_PROGRAM", "JARNEVON_C"} <= set(os.environ), "it needs public data")
    def test_python_c_and_the_program_agree(self) -> None:
        times = Path(os.environ["JARNEVON_DATA"]) / "replay" / "gemm_a100.csv"
        path = self.folder / "t.csv"
        subprocess.run([sys.executable, ROOT / "examples" / "from_python.py", times, path], check=True)
        with times.open() as file:
            names, *rows = (tuple(row[:-2]) for row in csv.reader(file))
        measured = sorted(set(rows))
        draw = random.Random(1)
        unseen = [(*(str(draw.randrange(1, 20000)) for _ in "mnk"), *draw.choice(measured)[3:]) for _ in range(1000)]
        workloads = measured + unseen

        table = jarnevon.load(path)
        values = ([int(value) if value.isdigit() else value for value in workload] for workload in workloads)
        in_python = [table.select(**dict(zip(names, workload, strict=True))).id for workload in values]
        shapes = self.folder / "shapes.csv"
        shapes.write_text("".join(",".join(row) + "\n" for row in [names, *workloads]))
        ranked = subprocess.check_output([os.environ["JARNEVON_PROGRAM"], "rank", path, shapes], text=True)
        self.assertEqual(in_python, [row[0] for row in csv.reader(ranked.splitlines())])
        text = "".join(" ".join(row) + "\n" for row in workloads)
        self.assertEqual(
            in_python, subprocess.check_output([os.environ["JARNEVON_C"], path], input=text, text=True).split()
        )


if __name__ == "__main__":
    unittest.main()
