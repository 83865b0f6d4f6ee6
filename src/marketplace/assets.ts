import { join } from "node:path";
import { realTreePath } from "../tree/disk.ts";

/** The sandboxes' entry files, QuickJS and the starter registry. scripts/assets/marketplace.ts builds them. */
export function assetPath(name: string): string {
  return join(import.meta.dirname, "../marketplace", name);
}

/** The folder of skillsum's own code. A module that could write there could rewrite its sandbox. */
export function installation(): string {
  return realTreePath(assetPath(".."));
}
