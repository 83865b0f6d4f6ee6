import type { CapabilityKind } from "../../generated/capability.ts";

/** A capability at an offset in one file's text. */
export interface Sighting {
  readonly kind: CapabilityKind;
  readonly value: string;
  readonly offset: number;
}

/** How far around a URL or a command its line is read, which keeps a very long line linear. */
const REACH = 400;
/** Commands do not overlap, so each can be read much further, as a list of packages needs. */
const COMMAND_REACH = 8000;

/** The part of its line that comes before `offset`. */
export function lineBefore(text: string, offset: number, reach = REACH): string {
  const window = text.slice(Math.max(offset - reach, 0), offset);
  return window.slice(window.lastIndexOf("\n") + 1);
}

/** The rest of the line from `offset`, and the lines that a shell would join to it, up to `limit`. */
export function lineAfter(text: string, offset: number, limit = offset + REACH): string {
  const window = text.slice(offset, limit);
  const end = window.search(/(?<![\\|])\n|$/);
  return window.slice(0, end).replace(/\\?\n/g, " ");
}

export function oneLine(text: string): string {
  return text.trim().replace(/\s+/g, " ");
}

/** Every offset of `word`. This is far quicker than a pattern, above all when its first letter is rare. */
export function offsetsOf(text: string, word: string): number[] {
  const offsets: number[] = [];
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) offsets.push(at);
  return offsets;
}

/** Reads the command at each of `starts`, which ends no later than where the next one starts. */
export function eachCommand(
  text: string,
  starts: Iterable<number>,
  read: (command: string, offset: number) => Sighting[],
): Sighting[] {
  const sorted = [...new Set(starts)].sort((a, b) => a - b);
  return sorted.flatMap((offset, at) => {
    const limit = Math.min(offset + COMMAND_REACH, sorted[at + 1] ?? Infinity);
    return read(lineAfter(text, offset, limit), offset);
  });
}
