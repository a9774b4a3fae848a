"""The stand-in's accuracy on public data, by the number of tools offered.

    python tests/benchmarks/public_accuracy.py DATA [--save]

DATA holds toole/ (tools.json, requests.csv) and bfcl/ (multiple, multiple.answers and
irrelevance, as .jsonl). --save rewrites the figures that lesson 9 shows.
"""

import argparse
import asyncio
import csv
import json
import random
from pathlib import Path

from tutorial_lib import ToolSpec, choose_by_description, rank_tools
from tutorial_lib.evaluation import Example, evaluate
from tutorial_lib.samples.public_figures import TOOLE_CURVE

SIZES = (2, 5, 10, 18, 35, 70, 199)


def load_toole(data):
    descriptions = json.loads((data / "toole" / "tools.json").read_text("utf-8"))
    with (data / "toole" / "requests.csv").open(encoding="utf-8", newline="") as file:
        examples = [Example(row["Query"], row["Tool"]) for row in csv.DictReader(file)]
    return [ToolSpec(*pair) for pair in descriptions.items()], examples


def top_ranked(message, model_tools):
    return {"name": rank_tools(message, model_tools)[0][0]}


async def toole_curve(data, chooser):
    tools, examples = load_toole(data)
    by_name, dice, curve = {tool.name: tool for tool in tools}, random.Random(0), {}
    for size in SIZES:

        def offer(example, size=size):
            others = dice.sample([tool for tool in tools if tool.name != example.tool], size - 1)
            return dice.sample([by_name[example.tool], *others], size)

        curve[size] = await evaluate(chooser, offer, examples)
        print(f"ToolE, {chooser.__name__}, {size:3} tools: {curve[size]}")
    return curve


async def bfcl(data, name):
    def rows(stem):
        lines = (data / "bfcl" / f"{stem}.jsonl").read_text("utf-8").splitlines()
        return [json.loads(line) for line in lines]

    labels = {row["id"]: next(iter(row["ground_truth"][0])) for row in rows("multiple.answers")}
    cases = rows(name)
    examples = [Example(c["question"][0][-1]["content"], labels.get(c["id"])) for c in cases]
    offers = ([ToolSpec(f["name"], f["description"]) for f in c["function"]] for c in cases)
    print(f"BFCL {name}:", await evaluate(choose_by_description, lambda _: next(offers), examples))


async def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("--save", action="store_true")
    options = parser.parse_args()
    await toole_curve(options.data, top_ranked)
    curve = await toole_curve(options.data, choose_by_description)
    await bfcl(options.data, "multiple")
    await bfcl(options.data, "irrelevance")
    if options.save:
        figures = {size: [report.right, report.total] for size, report in curve.items()}
        TOOLE_CURVE.write_text(json.dumps(figures) + "\n", "utf-8")


if __name__ == "__main__":
    asyncio.run(main())
