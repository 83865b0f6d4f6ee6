// Peak memory over a million receipts. Each command runs once, and its output is thrown away.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { sha256 } from "#sha256";
import { machineOf } from "../../src/config/machine.ts";
import { type Facts, recordAll } from "../../src/receipts/record.ts";
import { skillName } from "../generate.ts";
import { serve } from "../interfaces.ts";
import { BENCH, CLI, type Timing } from "../measure.ts";
import type { Workbench } from "../workbench.ts";

const BATCHES = 1000;

const BATCH = Array.from({ length: 1000 }, (_, index): Facts => {
  const name = skillName(index);
  return {
    event: "load",
    outcome: "delivered",
    name,
    location: `.claude/skills/${name}`,
    status: "pinned",
    skill_sha256: sha256(`${name} file`),
    content_sha256: sha256(`${name} content`),
    bundle_sha256: sha256(name),
    bundle_lf_sha256: sha256(name),
  };
});

async function measure(label: string, args: readonly string[], env: NodeJS.ProcessEnv): Promise<Timing> {
  const start = performance.now();
  const child = spawn(process.execPath, ["-r", join(BENCH, "peak.cjs"), CLI, "receipts", ...args], {
    env,
    stdio: ["ignore", "ignore", "inherit", "pipe"],
  });
  let peakKb = "";
  child.stdio[3]?.on("data", (bytes) => {
    peakKb += bytes;
  });
  const [status] = await once(child, "close");
  if (status !== 0) throw new Error(`${label} exited ${status}`);
  return { label, ms: performance.now() - start, peakMb: Number(peakKb) / 1024 };
}

export default async function receiptsSuite(bench: Workbench): Promise<void> {
  const env = { ...bench.env, SKILLSUM_HOME: join(bench.base, "million") };
  const setting = { machine: machineOf({ env }), layers: [] };
  for (let at = 0; at < BATCHES; at++) await recordAll(setting, BATCH, { client: "claude-code" });

  const collector = await serve(() => "{}");
  try {
    const formats = ["jsonl", "json", "csv", "otlp"].map((format) => ["export", "--format", format]);
    const timings: Timing[] = [];
    for (const args of [["verify"], ["list"], ...formats, ["export", "--send"]])
      timings.push(
        await measure(`skillsum receipts ${args.join(" ")}`, args, {
          ...env,
          OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
        }),
      );
    bench.report("a million receipts", timings);
  } finally {
    collector.close();
  }
}
