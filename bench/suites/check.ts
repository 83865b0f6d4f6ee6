import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { BENCH, floorOf, type Subject } from "../measure.ts";
import type { Workbench } from "../workbench.ts";

const PEER_CLI = join(BENCH, "../node_modules/skills-ref/dist/cli.js");

/** gh's validator, with no network and the bench's empty home. Nothing where it cannot be run that way. */
function ghPublish(bench: Workbench, cwd: string): Subject[] {
  const args = ["--map-root-user", "--net", "gh", "skill", "publish", "--dry-run"];
  const env = { GH_TELEMETRY: "false", DO_NOT_TRACK: "1", GH_NO_UPDATE_NOTIFIER: "1" };
  const { stdout, stderr } = spawnSync("unshare", args, { cwd, env: { ...bench.env, ...env } });
  // It exits 1 both for a faulty skill and when it cannot start, so only its summary shows that it did the work.
  if (!/validation failed|dry run complete/i.test(`${stdout}${stderr}`)) {
    console.log(`\nLeaving out gh skill publish: ${stderr?.toString().trim() || "it needs gh and unshare"}`);
    return [];
  }
  const label = "gh skill publish --dry-run";
  return [{ label, program: "unshare", args, cwd, env, exits: [0, 1] }];
}

export default function checkSuite(bench: Workbench): void {
  for (const { title, root } of bench.large()) {
    const files = readdirSync(root, { recursive: true, encoding: "utf8" })
      .filter((path) => basename(path) === "SKILL.md")
      .sort();
    const [first = "SKILL.md"] = files;
    // A collection may hold a faulty skill, and finding it is the work.
    const check = (label: string, ...args: string[]): Subject => ({
      ...bench.cli(root, "check", ...args),
      label: `skillsum check ${label}`,
      exits: [0, 1],
    });
    bench.compare(`check, one SKILL.md (${title})`, [
      {
        label: "skills-ref validate",
        args: [PEER_CLI, "validate", dirname(first)],
        cwd: root,
        exits: [0, 1],
      },
      check("FILE", first),
    ]);
    bench.compare(`check, ${files.length} SKILL.md files (${title})`, [
      {
        label: "skills-ref, as a library",
        args: [join(BENCH, "skills-ref.mjs"), ...files.map(dirname)],
        cwd: root,
      },
      { label: "reading and js-yaml alone", args: [join(BENCH, "frontmatter.cjs"), ...files], cwd: root },
      ...ghPublish(bench, root),
      check("FILE…", ...files),
      check("FILE… --json", ...files, "--json"),
    ]);
    bench.compare(`check, whole folders (${title})`, [
      floorOf(root),
      check(".", "."),
      check(". --json", ".", "--json"),
      check(". --resources", ".", "--resources"),
    ]);
  }
}
