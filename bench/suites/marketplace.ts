import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { callTool } from "../interfaces.ts";
import { BENCH, CLI, EMPTY_SCRIPT, run, type Timing, timeCalls } from "../measure.ts";
import type { Workbench } from "../workbench.ts";

const TARGET: Timing = { label: "target", ms: 5 };

const INPUTS = {
  "word-count": { text: "the quick brown fox jumps over the lazy dog" },
  "format-json": { json: '{"name":"skillsum","tags":["a","b"]}' },
  base64: { text: "héllo" },
  timestamp: {},
};

export default async function marketplaceSuite(bench: Workbench): Promise<void> {
  const { env } = bench;
  const cwd = bench.generated(1);
  const calls = bench.rounds * 20;
  const built = pathToFileURL(join(BENCH, "../dist/marketplace.js")).href;
  const { runSkill }: typeof import("../../src/marketplace/index.ts") = await import(built);

  const timings = [TARGET];
  for (const [id, input] of Object.entries(INPUTS)) {
    timings.push(await timeCalls(`runSkill ${id}`, calls, () => runSkill(id, input, [], { cwd, env })));
  }

  const client = new Client({ name: "bench", version: "1" });
  const args = [CLI, "marketplace", "mcp"];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, env }));
  try {
    const tool =
      (name: string, input: Record<string, unknown> = {}) =>
      () =>
        callTool(client, name, input);
    const runs = tool("run_skill", { id: "word-count", input: INPUTS["word-count"] });
    timings.push(await timeCalls("run_skill word-count, over stdio", calls, runs));
    const [install, uninstall] = [
      tool("install_skill", { id: "base64" }),
      tool("uninstall_skill", { id: "base64" }),
    ];
    bench.report("marketplace, the other MCP tools (p50)", [
      await timeCalls("list_skills", calls, tool("list_skills")),
      await timeCalls("skill_info", calls, tool("skill_info", { id: "base64" })),
      await timeCalls("installed_skills", calls, tool("installed_skills")),
      await timeCalls("loaded_skills", calls, tool("loaded_skills")),
      await timeCalls("install_skill", bench.rounds, install, uninstall),
      await timeCalls("uninstall_skill", bench.rounds, uninstall, install),
    ]);
  } finally {
    await client.close();
  }
  bench.report("marketplace, a warm run with its policy check, new sandbox and receipt (p50)", timings);

  const install = bench.cli(cwd, "marketplace", "install", "base64");
  const uninstall = bench.cli(cwd, "marketplace", "uninstall", "base64");
  bench.compare("marketplace, a cold command", [
    EMPTY_SCRIPT,
    bench.cli(cwd, "marketplace", "list"),
    bench.cli(cwd, "marketplace", "run", "timestamp"),
    bench.cli(cwd, "marketplace", "info", "base64"),
    { ...install, before: () => run({ ...uninstall, exits: [0, 2] }, env) },
    { ...uninstall, before: () => run(install, env) },
  ]);
}
