"""A scripted run in tutorial_lib, Axio and Pydantic AI, interleaved.

    pip install . axio==0.12.* pydantic-ai-slim
    python tests/benchmarks/agent_loop.py

A run makes a new transport, agent and context. Tools and scripts are made beforehand.
"""

import asyncio
import statistics
import time
import tracemalloc

import axio.agent
import axio.events
import axio.testing
import axio.tool
import pydantic_ai
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

import tutorial_lib as ours

ARGUMENTS = '{"query": "architecture", "limit": 3}'
handled = 0


def blocking_search(query: str, limit: int = 5) -> str:
    global handled
    handled += 1
    return query


async def search(query: str, limit: int = 5) -> str:
    return blocking_search(query, limit)


def turns_of(calls, together):
    ids = [f"id{number}" for number in range(calls)]
    return [ids] if together else [[each] for each in ids]


def with_ours(names, turns, handler=search):
    tools = [ours.Tool(handler, name=name, description="Search.") for name in names]
    script = [
        ours.Reply(calls=tuple(ours.ToolCall(i, names[-1], ARGUMENTS) for i in t)) for t in turns
    ]
    script.append(ours.make_text_response("Done"))
    return lambda: ours.Agent(
        transport=ours.StubTransport(script), tools=tools, max_turns=2000
    ).run("Go")


def with_axio(names, turns):
    tools = [axio.tool.Tool(name=name, description="Search.", handler=search) for name in names]
    end = axio.testing.make_tool_use_response()[-1]

    def events(index, id):
        return axio.events.ToolUseStart(index, id, names[-1]), axio.events.ToolInputDelta(
            index, id, ARGUMENTS
        )

    script = [[*(e for pair in enumerate(turn) for e in events(*pair)), end] for turn in turns]
    script.append(axio.testing.make_text_response())

    def run():
        agent = axio.agent.Agent(
            system="", transport=axio.testing.StubTransport(script), tools=tools
        )
        return agent.run("Go", axio.testing.make_ephemeral_context())

    return run


def with_pydantic_ai(names, turns):
    tools = [pydantic_ai.Tool(search, name=name, description="Search.") for name in names]
    script = [[ToolCallPart(names[-1], ARGUMENTS, id) for id in turn] for turn in turns]
    script.append([TextPart("Done")])

    async def model(messages, info):
        return ModelResponse(parts=script[len(messages) // 2])

    agent = pydantic_ai.Agent(FunctionModel(model), tools=tools)  # Made once, in its favour.
    return lambda: agent.run("Go")


async def microseconds(runs, calls, rounds=15):
    """The median time of each run. Each is checked to have made all its calls."""
    times = [[] for _ in runs]
    for _ in range(rounds):
        for run, samples in zip(runs, times, strict=True):
            before, start, count = handled, time.perf_counter(), 0
            while (elapsed := time.perf_counter() - start) < 0.03:
                await run()
                count += 1
            assert handled - before == count * calls
            samples.append(elapsed / count * 1e6)
    return map(statistics.median, times)


async def main():
    for tools in (3, 150):
        for calls, together in [(1, False), (30, False), (30, True)]:
            setting = [f"tool_{number}" for number in range(tools)], turns_of(calls, together)
            runs = [make(*setting) for make in (with_ours, with_axio, with_pydantic_ai)]
            us, theirs, other = await microseconds(runs, calls)
            print(
                f"{tools:3} tools, {calls:2} calls in {len(setting[1]):2} turns: {us:6.0f} us, "
                f"Axio {theirs:6.0f} us ({theirs / us:.1f}x), Pydantic AI {other:7.0f} us"
            )
    (us,) = await microseconds([with_ours(["tool"], turns_of(1, False), blocking_search)], 1)
    print(f"One call to a plain def, which gets a thread: {us:.0f} us")
    for together in (False, True):
        for calls in (10, 100, 1000):
            run = with_ours(["tool"], turns_of(calls, together))
            (us,) = await microseconds([run], calls)
            await asyncio.sleep(0)  # Lets the loop drop the timers of the runs before.
            tracemalloc.start()
            await run()
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            shape = "in one turn" if together else "a turn each"
            print(f"{calls:4} calls, {shape}: {us / calls:.0f} us, {peak // calls} bytes a call")


asyncio.run(main())
