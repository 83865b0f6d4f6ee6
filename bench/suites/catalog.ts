import { skillName, TASK } from "../generate.ts";
import { builtLibrary } from "../interfaces.ts";
import { floorOf, type Timing, timeCalls } from "../measure.ts";
import type { Workbench } from "../workbench.ts";

/** What a server pays for each call, once it has read the catalog. */
async function timeLiveCalls(bench: Workbench, root: string): Promise<Timing[]> {
  const api = await builtLibrary();
  const options = { cwd: root, env: bench.env };
  const live = api.liveCatalog(options);
  return [
    await timeCalls("a name, judged from fresh bytes", 60, async () => {
      const row = await live.named(skillName(0));
      if (!row || !(await api.rejudge(row, options)).verdict.ok) throw new Error("the skill did not load");
    }),
    await timeCalls("find, with 10 hits judged", 60, () => live.find(TASK, 10)),
    await timeCalls("a path, with no catalog", 60, () =>
      api.judgeAt(`.claude/skills/${skillName(0)}`, options),
    ),
  ];
}

export default async function catalogSuite(bench: Workbench): Promise<void> {
  const compareAt = (amount: number, rounds: number) => {
    const root = bench.generated(amount);
    const find = { ...bench.cli(root, "find", TASK), label: "skillsum find TASK" };
    bench.compare(
      `catalog, ${amount} generated skills`,
      [floorOf(root), bench.cli(root, "list"), find],
      rounds,
    );
  };
  compareAt(2000, bench.rounds);
  bench.report(
    "catalog in a running process, 2000 skills",
    await timeLiveCalls(bench, bench.generated(2000)),
  );
  compareAt(20_000, Math.min(bench.rounds, 3));
}
