// Reads the skills that discovery found, and hands each to the verdict.
import type { Hashed } from "../bundle/hash.ts";
import type { Found } from "../discover/found.ts";
import { userLocation } from "../discover/user.ts";
import { join } from "../tree/paths.ts";
import { judge, nameIn, type Pin, type Verdict } from "./judge.ts";
import { type BatchOptions, readBundles } from "./read-bundles.ts";
import type { Scope, View } from "./scope.ts";
import { needsTrust } from "./signatures.ts";

export type ExamineOptions = BatchOptions;

/** Every entry that applies to a skill: under any of its locations, and in either lock. */
export function pinsOf({ lock, lockFile, userLock, project, machine }: Scope, found: Found): Pin[] {
  const pins: Pin[] = [];
  for (const location of [found.location, ...found.aliases]) {
    const entry = lock?.skills.get(location);
    if (entry) pins.push({ owner: lockFile.owner, location, entry });
    if (!userLock || !project) continue;
    const personal =
      found.coverage === "project" ? userLocation(machine, join(project.root, location)) : location;
    const userEntry = userLock.skills.get(personal);
    if (userEntry) pins.push({ owner: "user", location: personal, entry: userEntry });
  }
  return pins;
}

export function isCovered(
  { lock, project }: Scope,
  { coverage, followed }: Pick<Found, "coverage" | "followed">,
): boolean {
  if (!lock || followed) return false;
  return (
    project !== undefined ||
    coverage === "sources" ||
    lock.covers.includes(coverage === "plugins" ? coverage : "user")
  );
}

/**
 * A verdict for each of `skills`, in order, from bytes read now. Git is asked only about skills that are not
 * exactly as approved, so an untouched skill costs no subprocess.
 */
export async function examine(
  scope: Scope,
  skills: readonly Found[],
  options: ExamineOptions = {},
): Promise<Verdict[]> {
  const shared = { ...options, hashes: options.hashes ?? new Map<string, Hashed>() };
  const verdicts = await examineIn(scope.quick, scope, skills, shared);
  const doubtful = verdicts.flatMap((verdict) => (isSettled(verdict) ? [] : (verdict.found ?? [])));
  const informed = doubtful.length > 0 ? await scope.informed() : scope.quick;
  if (informed === scope.quick) return verdicts;
  const revised = new Map((await examineIn(informed, scope, doubtful, shared)).map((it) => [it.found, it]));
  return verdicts.map((verdict) => revised.get(verdict.found) ?? verdict);
}

function isSettled({ ok, changes, bundle }: Verdict): boolean {
  return ok && changes.length === 0 && bundle?.extras.length === 0;
}

async function examineIn(view: View, scope: Scope, skills: readonly Found[], options: ExamineOptions) {
  const requests = skills.map((found) => {
    const pins = pinsOf(scope, found);
    return { found, pins, approved: pins[0]?.entry.files, uncovered: uncoveredByAll(pins) };
  });
  const { layers } = scope;
  const lookup = layers.some(needsTrust) ? await (await import("./lookup.ts")).lookupFor(scope) : undefined;

  async function judgeAll(wanted: typeof requests): Promise<Verdict[]> {
    const verdicts: Verdict[] = [];
    for (const { found, pins, bundle, uncovered } of await readBundles(view, wanted, options)) {
      const trust = lookup && (await lookup.trustFor(nameIn(found, pins), bundle, uncovered));
      verdicts.push(judge({ found, bundle, pins, covered: isCovered(scope, found), layers, trust }));
    }
    return verdicts;
  }

  const verdicts = await judgeAll(requests);
  if (!lookup || options.uncovered) return verdicts;
  // An approvals repository may have signed a skill with another `uncovered` list than its entry has.
  const retries = requests.flatMap((request, at) =>
    verdicts[at]?.status === "pinned" || verdicts[at]?.status === "revoked"
      ? []
      : lookup
          .otherUncovered(nameIn(request.found, request.pins), request.uncovered)
          .map((uncovered) => ({ ...request, uncovered })),
  );
  const signed = (await judgeAll(retries)).filter((it) => it.vouched);
  const vouched = new Map(signed.sort((a, b) => Number(a.ok) - Number(b.ok)).map((it) => [it.found, it]));
  return verdicts.map((verdict) => vouched.get(verdict.found) ?? verdict);
}

function uncoveredByAll([first, ...rest]: readonly Pin[]): readonly string[] {
  return (
    first?.entry.uncovered?.filter((path) => rest.every(({ entry }) => entry.uncovered?.includes(path))) ?? []
  );
}
