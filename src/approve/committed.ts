// Pins text with the line endings that Git commits, so that an entry is the same whoever approves it.
import { needsExactLineEndings } from "../bundle/compare.ts";
import { bundleDigest } from "../bundle/digest.ts";
import { type BundleFile, manifestRow } from "../bundle/read.ts";
import { git, narrowingTo, type Repository, records } from "../git/repository.ts";
import { isWithin, join, relativeTo } from "../tree/paths.ts";
import type { Step } from "./step.ts";

/** `steps`, with the LF row of each CRLF file that Git stores with LF. Either row passes both forms. */
export async function asCommitted(repository: Repository, steps: readonly Step[]): Promise<readonly Step[]> {
  const paths = steps
    .flatMap(crlfFilesOf)
    .flatMap(({ source }) => (source && isWithin(source, repository.root) ? source : []));
  if (paths.length === 0) return steps;
  const converted = await committedWithLf(repository, paths);

  return steps.map((step) => {
    const own = crlfFilesOf(step).filter(({ source }) => source && converted.has(source));
    if (!step.entry || own.length === 0) return step;
    const wanted = new Set(own.map(({ path }) => path));
    const files = step.entry.files.map((row) => {
      const { lf, ...rest } = row;
      return wanted.has(row.path) ? manifestRow({ ...rest, ...lf }) : row;
    });
    return { ...step, entry: { ...step.entry, files, bundle_sha256: bundleDigest(files) } };
  });
}

function crlfFilesOf({ verdict, entry }: Step): BundleFile[] {
  const files = (entry && verdict.bundle?.files) ?? [];
  return files.filter((file) => file.lf && !needsExactLineEndings(file));
}

/** Leaves out a file that the index holds with CRLF, and one that every checkout gives CRLF. */
async function committedWithLf(repository: Repository, paths: readonly string[]): Promise<Set<string>> {
  const { root } = repository;
  const pathspecs = narrowingTo(paths.map((path) => relativeTo(path, root)));
  const flags = ["--eol", "--cached", "--others", "--exclude-standard", "-z"];
  const [listing, autocrlf] = await Promise.all([
    git(repository, ["ls-files", ...flags, "--", ...pathspecs]),
    git(repository, ["config", "--get", "core.autocrlf"], { answers: [1] }),
  ]);
  const byDefault = /^(?:true|yes|on|1|input)$/i.test(autocrlf.trim());
  return new Set(
    records(listing).flatMap((row) => {
      const [, attribute, path] = /^i\/(?:lf|none)? +w\/(?:crlf|mixed) +attr\/(.*?) *\t(.*)/s.exec(row) ?? [];
      const converts = attribute ? /^text(?:=auto)?(?: eol=lf)?$/.test(attribute) : byDefault;
      return path && converts ? join(root, path) : [];
    }),
  );
}
