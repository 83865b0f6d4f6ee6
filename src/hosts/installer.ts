import { rmdirSync, rmSync } from "node:fs";
import type { Machine, MachineOptions } from "../config/machine.ts";
import { pathOfUserLocation } from "../discover/user.ts";
import type { HookReport } from "../generated/hook.ts";
import { treePath } from "../tree/disk.ts";
import { ancestry, isWithin, parentOf } from "../tree/paths.ts";

export type { HookReport };

export interface HookOptions extends MachineOptions {
  /** The user's settings instead of the project's. */
  readonly user?: boolean | undefined;
}

export type HookVerb = "install" | "uninstall";

/** The command line of this installation. Chunks are in dist/lib. */
export function cliPath(): string {
  return treePath("../skillsum.cjs", import.meta.dirname);
}

/**
 * Deletes a hook's file, and the folders below `top` that this leaves empty. One that a variable names stays,
 * since a client may refuse to start without its home.
 */
export function deleteHookFile(path: string, top: string, { cwd, home, env }: Machine): void {
  rmSync(path);
  const named = Object.values(env).flatMap((value) =>
    value ? pathOfUserLocation({ home }, value.trim()) : [],
  );
  const kept = new Set([top, cwd, ...named.map((it) => treePath(it, cwd))]);
  for (const folder of ancestry(parentOf(path))) {
    if (kept.has(folder) || !isWithin(folder, top)) return;
    try {
      rmdirSync(folder);
    } catch {
      return;
    }
  }
}
