// The names that a client might read from a skill's frontmatter. Any skill can claim any name, so a named load
// asks this of them all, and only frontmatter that is out of the ordinary goes to the parser.
import { MAX_SKILL_FILE_BYTES } from "../../../bundle/limits.ts";
import { readStart } from "../../../tree/disk.ts";

/** `any` where that cannot be told. */
type Declared = readonly string[] | "any";

const START = Buffer.allocUnsafe(2048);

const OPENING = /^(?:\xef\xbb\xbf)?\s*---.*\r?\n/;
const CLOSING = /\n---[ \t]*\r?\n/;

/** Lenient clients take such a line at any indentation, in any case, and even from YAML that is not valid. */
const NAME_LINE = /^[ \t]*name[ \t]*:(.*)$/gim;

/** A line that starts a key in any way but with a plain word, such as a quote, `?` or `<<`. */
const ODD_LINE = /^(?![\w-]+:|[ \t#]|- |$)/m;

/** A name that is more than one plain word on one line. */
const ODD_NAME = /^name:(?! +(["']?)[\w.:-]+\1 *(?:\r?\n[\w-]|\r?(?![\s\S])))/m;

function isOrdinary(yaml: string): boolean {
  return /^\w/.test(yaml) && !ODD_LINE.test(yaml) && !ODD_NAME.test(yaml);
}

/** Frontmatter in ASCII with no escape, in which a name can be spelled only with its own letters. */
const LITERAL = /^---\r?\n[\t\n\r -[\]-~]*?\n---\r?\n/;

const FENCE = Buffer.from("\n---");

/** A pasted script can mention thousands of names, and V8 refuses too long a pattern. */
const MAX_PATTERN_LENGTH = 4096;

/** Tells of a file that it can be read and has none of `keys` as its name. It is false wherever in doubt. */
export function lacksNames(keys: readonly string[]): (file: string) => boolean {
  const spellings = keys.map((key) => key.match(/[a-z0-9]+/g)?.join("[^a-z0-9]+") ?? "");
  const pattern = spellings.join("|");
  if (pattern.length > MAX_PATTERN_LENGTH) return () => false;
  const mention = new RegExp(pattern, "i");
  return (file) => {
    const bytes = readStart(file, START);
    const frontmatter = bytes?.toString("latin1", 0, bytes.indexOf(FENCE) + "\n---\r\n".length) ?? "";
    return LITERAL.test(frontmatter) && !mention.test(frontmatter);
  };
}

export function declaredNames(file: string): Declared | Promise<Declared> {
  let bytes = readStart(file, START);
  if (!bytes) return [];
  let start = bytes.toString("latin1");
  const opening = OPENING.exec(start);
  // Gemini CLI reads UTF-16 and UTF-32 too.
  if (!opening) return start.includes("\0") ? "any" : [];
  let end = closingIn(start, opening[0]);
  if (end < 0 && bytes.length === START.length) {
    bytes = readStart(file, Buffer.allocUnsafe(MAX_SKILL_FILE_BYTES)) ?? bytes;
    start = bytes.toString("latin1");
    end = closingIn(start, opening[0]);
    if (end < 0 && bytes.length === MAX_SKILL_FILE_BYTES) return "any";
  }
  const yaml = bytes.toString("utf8", opening[0].length, end < 0 ? bytes.length : end);
  const names = [...yaml.matchAll(NAME_LINE)].map(([, value = ""]) =>
    value.trim().replace(/^["']|["']$/g, ""),
  );
  return isOrdinary(yaml) ? names : withParsed(yaml, names);
}

/** After a blank line, the opening looks like a closing too. */
function closingIn(text: string, opening: string): number {
  const from = opening.length - 1;
  const at = text.slice(from).search(CLOSING);
  return at < 0 ? at : from + at;
}

async function withParsed(yaml: string, names: readonly string[]): Promise<Declared> {
  const { frontmatter } = (await import("../../../skill/document.ts")).splitDocument(`---\n${yaml}\n---\n`);
  const name = frontmatter.state === "parsed" ? frontmatter.data.name : undefined;
  if (typeof name === "string") return [...names, name.trim()];
  // Another parser may find a name where this one does not, and only an escape or an alias hides a name from view.
  return /\\[xuU\r\n]|:\s+\*\w/.test(yaml) ? "any" : [...names, ...firstWords(yaml)];
}

function firstWords(yaml: string): string[] {
  return [...yaml.matchAll(/\bname["']?\s{0,80}:[\s"'>|+-]{0,80}([^\s"',}]+)/g)].map(([, word = ""]) => word);
}
