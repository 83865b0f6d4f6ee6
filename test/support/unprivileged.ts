import { execFileSync, spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import { CLI } from "./sandbox.ts";

const NOBODY = 65534;

/** Runs the CLI where permissions count. Root may read anything, so there it runs as nobody, from a copy. */
export function runUnprivileged({ base, root, env }, ...args) {
  const options = { cwd: root, env, encoding: "utf8" };
  if (process.getuid?.() !== 0) return spawnSync(process.execPath, [CLI, ...args], options);
  cpSync(dirname(CLI), join(base, "dist"), { recursive: true, force: false });
  execFileSync("chown", ["-R", `${NOBODY}:${NOBODY}`, base]);
  const copy = join(base, "dist/skillsum.cjs");
  return spawnSync(process.execPath, [copy, ...args], { ...options, uid: NOBODY, gid: NOBODY });
}
