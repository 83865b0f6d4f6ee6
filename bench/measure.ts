import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const BENCH = fileURLToPath(new URL(".", import.meta.url));
export const CLI = join(BENCH, "../dist/skillsum.cjs");

/** A whole process to time. */
export interface Subject {
  readonly label: string;
  /** Default: this Node. */
  readonly program?: string;
  readonly args: readonly string[];
  readonly cwd?: string;
  readonly env?: Readonly<Record<string, string>>;
  readonly input?: string;
  /** Exit codes that count as having done the work. Default: 0. */
  readonly exits?: readonly number[];
  /** Runs before each timing, outside it. */
  readonly before?: (() => void) | undefined;
}

export interface Timing {
  readonly label: string;
  /** The median. */
  readonly ms: number;
  readonly peakMb?: number | undefined;
}

export const EMPTY_SCRIPT: Subject = { label: "empty Node script", args: [join(BENCH, "empty.cjs")] };

export function floorOf(folder: string): Subject {
  return { label: "floor", args: [join(BENCH, "floor.cjs"), folder] };
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

export function run(subject: Subject, env: NodeJS.ProcessEnv, preload: readonly string[] = []) {
  subject.before?.();
  const start = performance.now();
  const result = spawnSync(subject.program ?? process.execPath, [...preload, ...subject.args], {
    cwd: subject.cwd,
    env: { ...env, ...subject.env },
    input: subject.input,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
    maxBuffer: 1 << 30,
  });
  const ms = performance.now() - start;
  if (!(subject.exits ?? [0]).includes(result.status ?? -1)) {
    throw new Error(
      `${subject.label} exited ${result.status}: ${result.error ?? ""}${result.stderr}${result.stdout}`,
    );
  }
  return { ms, stdout: result.stdout.toString(), peakKb: Number(result.output[3]) };
}

/** Times the subjects in turn, round after round, so that a busy moment slows them all alike. */
export function timeTogether(subjects: readonly Subject[], env: NodeJS.ProcessEnv, rounds: number): Timing[] {
  const samples = subjects.map((subject) => {
    run(subject, env);
    const peakMb = subject.program
      ? undefined
      : run(subject, env, ["-r", join(BENCH, "peak.cjs")]).peakKb / 1024;
    const times: number[] = [];
    return { subject, peakMb, times };
  });
  for (let round = 0; round < rounds; round++) {
    for (const { subject, times } of samples) times.push(run(subject, env).ms);
  }
  return samples.map(({ subject, peakMb, times }) => ({ label: subject.label, ms: median(times), peakMb }));
}

/** The median of `calls` calls in this process, after a quarter as many that are not counted. */
export async function timeCalls(
  label: string,
  calls: number,
  action: () => unknown,
  before?: () => unknown,
): Promise<Timing> {
  const times: number[] = [];
  for (let call = 0; call < Math.floor(calls * 1.25); call++) {
    await before?.();
    const start = performance.now();
    await action();
    times.push(performance.now() - start);
  }
  return { label, ms: median(times.slice(-calls)) };
}
