"""The server as a process, through the SDK's own client.

Starting one is slow, so each test tells a longer story.
"""

import asyncio
import os
from contextlib import asynccontextmanager

import pytest

from akinator.mcp_server.answers import LIMIT
from tests.repo import COMMAND, steady

mcp = pytest.importorskip("mcp")

READING = {"rules_for_paths", "search", "show", "lineage", "evolve_brief"}
WORKERS_TOOLS = READING | {"briefing", "report_failure", "report_outcome", "propose_lesson"}


@pytest.fixture
def repo(repo):
    repo.write(
        "failures/double-charge.md",
        "# Quota charged twice\n\n## Symptom\n\nTwo jobs wrote one row.\n",
    )
    fields = "scope: src/quota/**\nintroduced_by: double-charge"
    rule = f"---\n{fields}\n---\n# One writer\n\nNever write from two jobs.\n"
    repo.write("rules/07-writer.md", rule)
    return repo


class Agent:
    def __init__(self, client):
        self.client = client

    async def call(self, tool, is_error=False, **arguments):
        result = await self.client.call_tool(tool, arguments)
        [content] = result.content
        assert bool(result.is_error) == is_error, content.text
        assert len(content.text) <= LIMIT + 50
        return content.text

    async def record(self, tool, **arguments):
        return (await self.call(tool, **arguments)).split()[1]

    async def tools(self):
        return {tool.name: tool for tool in (await self.client.list_tools()).tools}


@asynccontextmanager
async def connected(repo, *options):
    env = {
        **os.environ,
        "AKINATOR_ROLE": "worker" if options else "owner",
    }  # only --as sets the server's role
    server = mcp.StdioServerParameters(
        command=COMMAND[0], args=[*COMMAND[1:], "mcp", *options], cwd=repo.path, env=env
    )
    async with mcp.Client(server) as client:
        yield Agent(client)


def test_a_worker_does_a_task(repo, snapshot):
    async def story():
        async with connected(repo) as agent:
            tools = await agent.tools()
            assert set(tools) == WORKERS_TOOLS
            assert {
                name for name, tool in tools.items() if tool.annotations.read_only_hint
            } == READING
            assert all(
                field["description"]
                for tool in tools.values()
                for field in tool.input_schema["properties"].values()
            )

            said = [
                await agent.call("briefing", work="backfill", paths=["src/quota/new.py"]),
                await agent.call("rules_for_paths", paths=["src/quota/new.py"]),
                await agent.call("rules_for_paths", paths=["README.md"]),
                await agent.call("search", text="two jobs"),
                await agent.call(
                    "report_outcome", id="backfill", result="failed", note="password=Zq9x7Lm2"
                ),
                await agent.call("show", id="07"),
                await agent.call("lineage", id="07"),
                await agent.call("show", is_error=True, id="99"),
                await agent.call("rules_for_paths", is_error=True, paths=["../outside"]),
                await agent.call("report_failure", is_error=True, title="Broken", symptom=" "),
            ]
            assert steady("\n=====\n".join(said)).replace(str(repo.path.parent), "") == snapshot
            assert "Still prevent failure/double-charge" in await agent.call(
                "evolve_brief", rules=["07"]
            )
            assert "confirmed" in await agent.call(
                "report_outcome", is_error=True, id="backfill", result="great"
            )
            await agent.call("decide", is_error=True, text="Ship it")

            repo.write("rules/08-long.md", "# Written meanwhile\n\n" + "Words. " * 9000)
            assert "Written meanwhile" in await agent.call("rules_for_paths", paths=["README.md"])
            assert "more characters were left out" in await agent.call("show", id="08")

            repo.write("rules/07-writer.md", b"# Caf\xe9\n")
            repo.write("rules/08-long.md", b"# Caf\xe9\n")
            said = [
                await agent.call("rules_for_paths", paths=["src/quota/new.py"]),
                await agent.call("briefing", work="backfill", paths=["src/quota/new.py"]),
                await agent.call("search", text="writer"),
                await agent.call("show", is_error=True, id="07"),
            ]
            assert all("Could not read rules/07-writer.md" in text for text in said)
            assert "No rule governs" not in said[0]

    asyncio.run(story())
    [outcome] = repo.json("log", "--type", "observation")
    assert (outcome["role"], outcome["detail"]) == ("worker", "password=[REDACTED]")


def test_a_workers_words_reach_no_other_worker_until_a_supervisor_accepts_them(repo):
    draft = repo.ok("--as", "worker", "rule", "add", "Zebra quota draft", "--from", "double-charge")
    turned_down = repo.ok(
        "--as", "worker", "knowledge", "add", "--statement", "Zebra quota, turned down"
    )
    repo.ok("knowledge", "retire", turned_down)

    async def story():
        async with connected(repo) as worker, connected(repo, "--as", "supervisor") as supervisor:
            await worker.call("briefing", work="zebra-work", about="zebra quota")
            for _ in range(3):
                await worker.call("briefing", work="backfill", about="zebra quota")
                outcome = await worker.record(
                    "report_outcome", id="backfill", result="failed", note="Zebra quota note"
                )
            failure = await worker.record(
                "report_failure", title="Zebra quota crash", symptom="Zebra"
            )
            proposal = {
                "statement": "Zebra quota jobs need a lock.",
                "evidence": ["07", failure, outcome],
            }
            lesson = await worker.record("propose_lesson", **proposal)

            heard = [
                await worker.call("search", text="quota"),
                await worker.call("briefing", work="backfill"),
            ]
            heard += [
                await worker.call("propose_lesson", **proposal),
                await worker.call("evolve_brief", rules=["07"]),
            ]
            heard += [await worker.call("evolve_brief", is_error=True, rules=[draft])]
            for record in ("07", "double-charge", draft, turned_down, outcome, lesson, "failure/z"):
                heard += [await worker.call(tool, id=record) for tool in ("show", "lineage")]
            assert [text for text in heard if "zebra" in text.lower()] == []

            assert set(await supervisor.tools()) == WORKERS_TOOLS | {"decide", "accept_lesson"}
            assert "need a lock" in await supervisor.call("show", id=lesson)
            assert "Accept it first" in await supervisor.call(
                "decide", is_error=True, text="Lock", on=[lesson]
            )
            await supervisor.call("accept_lesson", ids=[lesson])
            assert "need a lock" in await worker.call("briefing", work="next")
            assert f"[{failure}]" not in await worker.call("search", text="crash")
            await supervisor.call("decide", text="Add a lock", on=[lesson, failure])
            assert f"[{failure}] failure: Zebra quota crash" in await worker.call(
                "search", text="crash"
            )

    asyncio.run(story())


def test_says_how_to_get_the_extra(repo, monkeypatch):
    monkeypatch.setattr("akinator.cli.agents.find_spec", lambda name: None)
    assert "akinator-ledger[mcp]" in repo.refused("mcp")


def test_no_tool_passes_on_a_secret_from_a_file(repo):
    repo.write(".claude/rules/t.md", "- Always set DB_PASSWORD=Zq8vLm2xRt5k\n")
    repo.commit()

    async def story():
        async with connected(repo) as agent:
            return [
                await agent.call("briefing", work="backfill"),
                await agent.call("rules_for_paths", paths=["a.py"]),
                await agent.call("search", text="always set"),
                await agent.call("show", id="rule/.claude/rules/t.md"),
            ]

    for answer in asyncio.run(story()):
        assert "DB_PASSWORD=[REDACTED]" in answer
