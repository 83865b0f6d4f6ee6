import {
  decodeHidden,
  type HiddenKind,
  type HiddenRun,
  hasRightToLeft,
  hiddenRuns,
} from "./hidden-characters.ts";
import { MAX_FINDINGS } from "./input.ts";
import { lineEnd, type TextFile } from "./text-file.ts";

/** All the hidden characters of one kind on one line, so that a message spread between letters reads whole. */
export interface HiddenLine {
  readonly file: TextFile;
  /** Of the first. */
  readonly offset: number;
  readonly kind: HiddenKind;
  readonly text: string;
  /** They carry or reorder text, rather than being stray. */
  readonly conceals: boolean;
}

/** Two bytes' worth of zero-width bits. Pasted text and lists of characters have shorter runs. */
const SHORTEST_BIT_RUN = 16;

interface Group extends HiddenRun {
  text: string;
  /** The length of its longest run. */
  longest: number;
}

/** As many as findings can list, of those that conceal and of those that do not. */
export function hiddenLines(file: TextFile): HiddenLine[] {
  const lines: HiddenLine[] = [];
  const seen = { concealing: 0, stray: 0 };
  for (const group of groupsIn(file.text)) {
    const conceals = isConcealing(group, file.text);
    if (seen[conceals ? "concealing" : "stray"]++ <= MAX_FINDINGS)
      lines.push({ file, offset: group.offset, kind: group.kind, text: group.text, conceals });
  }
  return lines;
}

function* groupsIn(whole: string): Generator<Group> {
  let groups: Group[] = [];
  let end = -1;
  for (const { offset, kind, text } of hiddenRuns(whole)) {
    if (offset > end) {
      for (const group of groups) yield group;
      groups = [];
      end = lineEnd(whole, offset);
    }
    const group = groups.find((it) => it.kind === kind);
    if (group) {
      group.text += text;
      group.longest = Math.max(group.longest, text.length);
    } else {
      groups.push({ offset, kind, text, longest: text.length });
    }
  }
  yield* groups;
}

function isConcealing({ offset, kind, text, longest }: Group, whole: string): boolean {
  switch (kind) {
    case "tag":
      return true;
    case "variation-selector":
      // Editors double an emoji's selector by accident, and one value repeated spells nothing.
      return text.replaceAll("\ufe0f", "") !== "" && (longest > 1 || text.length > 2);
    case "bidi-control":
      if (/[\u202d\u202e]/.test(text)) return true;
      return (
        /[\u202b\u2067]/.test(text) &&
        !hasRightToLeft(whole.slice(whole.lastIndexOf("\n", offset) + 1, lineEnd(whole, offset)))
      );
    case "zero-width":
    case "invisible-format":
      if (longest >= SHORTEST_BIT_RUN) return new Set(text).size > 1;
      return text.length >= 2 * SHORTEST_BIT_RUN && decodeHidden({ kind, text }) !== "";
    case "control":
      return false;
  }
}
