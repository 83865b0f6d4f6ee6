import type { Finding } from "../generated/finding.ts";

/**
 * Those of `later` that `earlier` does not account for. Lines move, so a finding is known by its file, rule and
 * message, and of several alike the last are the new ones. `originOf` gives a renamed file's earlier path.
 */
export function newAmong(
  later: readonly Finding[],
  earlier: readonly Finding[],
  originOf = (path: string) => path,
): Set<Finding> {
  const keyOf = ({ rule, path, message }: Finding) => JSON.stringify([rule, originOf(path), message]);
  const known = new Map<string, number>();
  for (const key of earlier.map(keyOf)) known.set(key, (known.get(key) ?? 0) + 1);
  const fresh = new Set<Finding>();
  for (const finding of later) {
    const key = keyOf(finding);
    const left = known.get(key) ?? 0;
    if (left > 0) known.set(key, left - 1);
    else fresh.add(finding);
  }
  return fresh;
}
