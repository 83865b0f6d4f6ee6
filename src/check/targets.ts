// Turns a command's paths into the skills to check.
import { isSkillFile, nameOf, parentOf } from "../tree/paths.ts";
import type { Target } from "./listing.ts";
import { isAlmostSkillFile } from "./rules/skill-file-name.ts";

/** A file that is checked alone. `path` is where it was named, and `source` what that resolves to. */
export function fileTarget(location: string, path: string, source: string): Target {
  const name = nameOf(path);
  const only = { path: name, source };
  const isFlat = /\/\.claude\/commands\/|\/\.[\w-]+\/skills\/[^/]+$/i.test(path);
  if (isSkillFile(name) || (isAlmostSkillFile(name) && !isFlat)) {
    const folder = parentOf(path);
    return { path: folder, form: "folder", location: parentOf(location), name: nameOf(folder), only };
  }
  return { path, form: "file", location, name: name.replace(/\.md$/i, ""), only };
}

export function problemTarget(location: string, problem: string): Target {
  return { path: "", form: "file", location, name: "", problem };
}
