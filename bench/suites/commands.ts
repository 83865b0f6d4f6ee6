// Each command as a process and as a call to the library, on a small project and on large ones.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import {
  hookCases,
  pinningCases,
  readingCases,
  type Setting,
  signingCases,
  sourceCases,
} from "../commands.ts";
import { builtLibrary } from "../interfaces.ts";
import { CLI, EMPTY_SCRIPT, floorOf, run, type Subject, type Timing, timeCalls } from "../measure.ts";
import type { Workbench } from "../workbench.ts";

const MOST_ROUNDS = 5;

/** A clone whose commit has no lock, since `init` refuses to replace one that is in HEAD. */
function settingIn(bench: Workbench, project: string): Setting {
  const scratch = mkdtempSync(join(bench.base, "commands-"));
  const cwd = join(scratch, "project");
  bench.git(scratch, "clone", "--quiet", project, cwd);
  bench.git(cwd, "rm", "--quiet", "--cached", "-r", ".skillsum");
  bench.git(cwd, "commit", "--quiet", "--message", "Leave the lock untracked");
  const env = { ...bench.env, SKILLSUM_HOME: join(scratch, "state"), SKILLSUM_PASSPHRASE: "bench" };
  const skillsum = (...args: string[]) => run(bench.cli(cwd, ...args), env).stdout;
  const { skills } = JSON.parse(skillsum("list", "--json"));
  if (skills.length === 0)
    throw new Error("The commands suite needs skills in an agent's directory or in skills/.");
  return { options: { cwd, env }, scratch, skillsum, skill: skills[0] };
}

/** What `add` cannot do without. */
function shallowClone({ options, scratch }: Setting): Subject {
  const folder = join(scratch, "clone");
  return {
    label: "git clone --depth 1, beside add",
    program: "git",
    args: ["clone", "--quiet", "--depth=1", `file://${options.cwd}`, folder],
    before: () => rmSync(folder, { recursive: true, force: true }),
  };
}

async function servePlayground({ env }: Workbench): Promise<void> {
  const server = spawn(process.execPath, [CLI, "playground"], { env, stdio: ["ignore", "pipe", "ignore"] });
  try {
    const [address] = await once(server.stdout, "data");
    await (await fetch(String(address).trim())).text();
  } finally {
    server.kill();
  }
}

export default async function commandsSuite(bench: Workbench): Promise<void> {
  bench.report("commands that read no project", [
    ...bench.time([EMPTY_SCRIPT, bench.cli(bench.base, "hooks", "managed", "claude-code")]),
    await timeCalls("skillsum playground, to its page", bench.rounds, () => servePlayground(bench)),
  ]);

  const library = await builtLibrary();
  const rounds = Math.min(bench.rounds, MOST_ROUNDS);
  for (const { title, root } of [
    { title: "5 generated skills", root: bench.generated(5) },
    ...bench.large(),
  ]) {
    const setting = settingIn(bench, root);
    const { cwd, env } = setting.options;
    const commands: Timing[] = bench.time([floorOf(cwd)], rounds);
    const calls: Timing[] = [...commands];
    for (const casesIn of [readingCases, signingCases, hookCases, sourceCases, pinningCases]) {
      for (const { label, args, call, before } of casesIn(setting)) {
        // A collection may hold a faulty skill, which `check` and `doctor` exit 1 for.
        const exits = /^(?:check|doctor)/.test(label) ? [0, 1] : [0];
        commands.push(...bench.time([{ ...bench.cli(cwd, ...args), label, env, exits, before }], rounds));
        calls.push(await timeCalls(label, rounds, () => call(library), before));
      }
    }
    commands.push(...bench.time([shallowClone(setting)], rounds));
    bench.report(`every command, ${title}`, commands);
    bench.report(`the same through the library, in a running process, ${title}`, calls);
  }
}
