import { SkillsumError } from "../artifacts/errors.ts";
import { count } from "../artifacts/text.ts";
import { type Bundle, manifestRow, type ReadOptions } from "../bundle/read.ts";
import type { Found } from "../discover/found.ts";
import type { RefusedSkill } from "../generated/approval.ts";
import type { Entry } from "../lock/format.ts";
import { scanNamed } from "../review/select.ts";
import { isNamed, keyAt, sourceAt, sourceLocation } from "../sources/locations.ts";
import type { Tree } from "../tree/tree.ts";
import type { Verdict } from "../verdict/judge.ts";
import { describeObjection, isEnforced } from "../verdict/policy.ts";
import { hasSources, scan } from "../verdict/scan.ts";
import type { Scope } from "../verdict/scope.ts";
import type { SourceMove } from "./source-steps.ts";
import { ignoredInside, packageFolders, uncoveredPath } from "./uncovered.ts";

export interface Selection {
  /** Names, locations or paths. */
  readonly names?: readonly string[] | undefined;
  /** Every skill that needs approval. */
  readonly all?: boolean | undefined;
  /** With `all`, also skills in scopes that the lock does not cover. */
  readonly unmanaged?: boolean | undefined;
  /** Paths, from each skill's folder, to add to its `uncovered` list. */
  readonly uncovered?: readonly string[] | undefined;
  /** Paths to take off that list. */
  readonly cover?: readonly string[] | undefined;
  /** Which files' bytes to hold on to, so that a review and its approval share one read. */
  readonly keep?: ReadOptions["keep"];
  /** The steps will be signed, so they also take skills whose entry is current: those named, or short of signatures. */
  readonly signing?: boolean | undefined;
}

export interface Step {
  readonly verdict: Verdict;
  /** The entry to write, or undefined to drop that of a skill that is gone. */
  readonly entry: Entry | undefined;
  /** Set on the step that moves a source itself, which has no entry. */
  readonly source?: SourceMove;
}

/** What an approval would do. Applying it pins exactly the bytes that were read here. */
export interface ApprovalPlan {
  readonly scope: Scope;
  readonly steps: readonly Step[];
  readonly refused: readonly RefusedSkill[];
  /** Skills that an entry alone will not make trusted, with the reason. */
  readonly unsigned?: readonly RefusedSkill[];
  readonly signing?: boolean | undefined;
}

export async function planApproval(scope: Scope, selection: Selection): Promise<ApprovalPlan> {
  const plan = await planSkills(scope, selection);
  if (!hasSources(scope)) return plan;
  const { withWholeSources } = await import("./source-steps.ts");
  const whole = await withWholeSources(plan, async (source) => {
    const isWhole = selection.all || selection.names?.some((word) => isNamed(source, word));
    return isWhole ? plan : planSkills(scope, { names: [sourceLocation(source.key)] });
  });
  return { ...plan, ...whole };
}

async function planSkills(scope: Scope, selection: Selection): Promise<ApprovalPlan> {
  const { names = [], all = false, keep } = selection;
  if (all === names.length > 0) throw new SkillsumError("usage", "name the skills to approve, or pass --all");
  const asked = selection.uncovered?.map(uncoveredPath) ?? [];
  const covered = selection.cover?.map(uncoveredPath) ?? [];
  const uncovered = (found: Found, approved: readonly string[], tree: Tree) =>
    [...approved, ...asked, ...packageFolders(tree, found)].filter((path) => !covered.includes(path));

  const options = { keep, uncovered, waiting: true, approving: true };
  const groups = all ? undefined : await scanNamed(scope, names, options);
  const verdicts = groups ? [...new Set([...groups.values()].flat())] : await scan(scope, options);

  const steps: Step[] = [];
  const refused: RefusedSkill[] = [];
  const unsigned: RefusedSkill[] = [];
  for (const verdict of verdicts) {
    if (all && verdict.status === "unmanaged" && !selection.unmanaged) continue;
    const step = await stepFor(scope, verdict, { asked, covered, named: !all, signing: selection.signing });
    const { location, name } = verdict;
    if (typeof step === "string") refused.push({ location, name, reason: step });
    else {
      if (step) steps.push(step);
      unsigned.push(...lackOfSignatures(verdict));
    }
  }
  for (const [word, group] of groups ?? []) {
    if (scope.sources.some((source) => isNamed(source, word))) {
      // A skill elsewhere must not be approved along with a source by taking its name.
      const impostor = steps.find(
        ({ verdict }) => group.includes(verdict) && !sourceAt(scope.sources, verdict.location),
      );
      if (!impostor) continue;
      throw new SkillsumError(
        "usage",
        `"${word}" names a source and ${impostor.verdict.location}; approve by location`,
      );
    }
    refuseAmbiguity(
      word,
      steps.filter((step) => group.includes(step.verdict)),
    );
  }
  return { scope, steps, refused, unsigned, signing: selection.signing };
}

interface Request {
  readonly asked: readonly string[];
  readonly covered: readonly string[];
  /** Whether the skill was named, rather than taken by --all. */
  readonly named: boolean;
  readonly signing: boolean | undefined;
}

/** A step, or why there can be none, or undefined if there is nothing to do. */
async function stepFor(scope: Scope, verdict: Verdict, request: Request): Promise<Step | string | undefined> {
  const { status, byLock, found, bundle, pin, reason } = verdict;
  if (!found && keyAt(verdict.location) !== undefined && ["changed", "unlisted"].includes(status))
    return { verdict, entry: undefined };
  // An entry in an ignored location belongs to whoever has that skill installed.
  if (status === "missing") return verdict.ok && !request.named ? undefined : { verdict, entry: undefined };
  if (!found || !bundle) return reason ?? status;
  // A reinstalled skill may come from elsewhere now, so `withCurrentSources` judges its source.
  const isReinstalled = byLock === "changed" && found.origin === undefined;
  const objections = verdict.objections?.filter(({ rule }) => !isReinstalled || rule !== "allowed_sources");
  const bar = policyBar({ ...verdict, objections });
  if (bar) return bar;

  const own = scope.lock?.skills.get(found.location);
  const before = (own ?? pin?.entry)?.uncovered ?? [];
  const tracked = request.asked.find((path) => bundle.files.some((file) => file.path === path));
  if (tracked) return `Git tracks ${tracked}, and a tracked file is never uncovered`;
  const uncovered = uncoveredAfter(before, bundle, request);

  const needsSigning = request.signing && (request.named || verdict.unsigned?.length);
  const isPinned =
    pin && byLock !== "changed" && !needsSigning && (pin.owner === scope.lockFile.owner || !request.named);
  if (isPinned && uncovered.length === before.length && uncovered.every((path) => before.includes(path)))
    return undefined;
  if (byLock === "changed" && pin?.owner !== scope.lockFile.owner) {
    return "your own lock pins it; approve the change there with --user first";
  }

  const ignored = ignoredInside(found, bundle, uncovered, (await scope.ignored()) ?? new Set());
  if (ignored.length > 0) {
    const more = ignored.length > 5 ? ` and ${ignored.length - 5} more` : "";
    return (
      `Git ignores ${ignored.slice(0, 5).join(", ")}${more} inside it, so other clones would not match; ` +
      "delete or track each, or leave it unchecked with `skillsum approve NAME --uncovered PATH`"
    );
  }
  return { verdict, entry: await entryFor(verdict, found, bundle, uncovered) };
}

/** Why neither an entry nor a signature can help: the skill is revoked, or its source is not allowed. */
export function policyBar({ objections = [] }: Verdict): string | undefined {
  const bar = objections.find(
    (it) => isEnforced(it) && (it.status === "revoked" || it.rule === "allowed_sources"),
  );
  return bar && describeObjection(bar);
}

export function lackOfSignatures({ location, name, found, unsigned }: Verdict): RefusedSkill[] {
  const lack = found && unsigned?.find(isEnforced);
  return lack ? [{ location, name, reason: describeObjection(lack) }] : [];
}

function uncoveredAfter(
  before: readonly string[],
  bundle: Bundle,
  { asked, covered, named }: Request,
): string[] {
  const passedOver = bundle.extras
    .filter((extra) => extra.tolerated === "uncovered")
    .map((extra) => extra.path);
  return [...new Set([...before, ...passedOver, ...(named ? asked : [])])].filter(
    (path) => !covered.includes(path),
  );
}

async function entryFor(verdict: Verdict, found: Found, bundle: Bundle, uncovered: string[]): Promise<Entry> {
  const before = verdict.pin?.entry;
  // A project's own folder has another name in each clone.
  const declared =
    found.location === "." && (await (await import("../verdict/declared-name.ts")).declaredName(verdict));
  return {
    name: declared || found.name,
    bundle_sha256: bundle.sha256,
    source: found.origin?.source ?? before?.source,
    commit: found.origin?.commit,
    uncovered,
    files: approvedFiles(bundle, before),
  };
}

/** Where this system cannot tell a file's mode, the approved one stands. */
export function approvedFiles({ files }: Bundle, before: Entry | undefined): Entry["files"] {
  const executables = new Set(before?.files.filter((file) => file.executable).map((file) => file.path));
  return files.map((file) =>
    manifestRow({ ...file, executable: file.executable ?? executables.has(file.path) }),
  );
}

/** One name may approve identical copies, but never a different skill that took the same name. */
function refuseAmbiguity(word: string, steps: readonly Step[]): void {
  const pinned = steps.filter((step) => step.entry);
  if (new Set(pinned.map((step) => step.entry?.bundle_sha256)).size < 2) return;
  const locations = pinned.map((step) => step.verdict.location).join(", ");
  throw new SkillsumError(
    "usage",
    `"${word}" names ${count(pinned.length, "skill")} that differ; approve by location: ${locations}`,
  );
}
