import fc from "fast-check";
import { readBundle } from "../../src/bundle/read.ts";
import { memoryTree } from "../../src/tree/memory.ts";
import { fold } from "../../src/tree/paths.ts";
import { ALL_TRACKED } from "../../src/tree/tracking.ts";

/** The same cases on every run. Set SEED to explore others. */
export const runs = (numRuns) => ({ numRuns, seed: Number(process.env.SEED ?? 1) });

export const name = fc
  .array(fc.constantFrom(..."abZ09 -_.'\"*[$#é\u0301中\n\t\\", "😀", "\uff5e"), {
    minLength: 1,
    maxLength: 5,
  })
  .map((chars) => chars.join(""))
  .filter((it) => it !== "." && it !== "..");

const content = fc.oneof(
  fc.uint8Array({ maxLength: 40 }),
  fc
    .array(fc.constantFrom("a", "é", "\n", "\r\n", "\r", "#!/bin/sh", " "), { maxLength: 12 })
    .map((parts) => new TextEncoder().encode(parts.join(""))),
);

const file = fc.oneof(
  { weight: 5, arbitrary: fc.record({ content, executable: fc.boolean() }) },
  { weight: 1, arbitrary: fc.record({ link: fc.constantFrom("absent", "./nowhere/x") }) },
);

/** A skill's files by path. Folders end in "d" and files in "f", so that no path is both. */
export const skillFiles = fc
  .tuple(
    content,
    fc.array(fc.tuple(fc.array(fc.constantFrom("d", ".d", "é d", "a-d"), { maxLength: 3 }), name, file), {
      maxLength: 8,
    }),
  )
  .map(([text, rows]) => {
    const byFolded = new Map(
      rows
        .map(([folders, last, value]) => [[...folders, `${last}f`].join("/"), value])
        .map((row) => [fold(row[0]), row]),
    );
    return { ...Object.fromEntries(byFolded.values()), "SKILL.md": { content: text, executable: false } };
  });

export function bundleIn(tree, path) {
  return readBundle(tree, { path, form: "folder" }, { tracking: ALL_TRACKED });
}

export function bundleOf(files) {
  return bundleIn(memoryTree(files, "/s"), "/s");
}

/** `files` as a sandbox writes them, below `folder`. */
export function onDisk(files, folder) {
  return Object.fromEntries(
    Object.entries(files).map(([path, file]) => [
      `${folder}/${path}`,
      file.link ? file : { content: file.content, mode: file.executable ? 0o755 : 0o644 },
    ]),
  );
}
