import type { TextFile } from "../text-file.ts";
import { eachCommand, lineBefore, offsetsOf, type Sighting } from "./sighting.ts";

/** Each ecosystem's commands. Those that run a package take only their first argument for one. */
const COMMANDS: readonly (readonly [ecosystem: string, command: RegExp, runs?: true])[] = [
  ["pip", /^(?:(?:pip3?|pipx|uv tool) install|(?:uv|poetry) add)(?= )/],
  ["pip", /^(?:uvx|pipx run|uv tool run)(?= )/, true],
  ["npm", /^(?:npm|pnpm|bun|yarn(?: global)?) (?:install|i|add)(?= )/],
  ["npm", /^(?:npx|bunx|(?:pnpm|yarn) dlx)(?= )/, true],
  ["conda", /^(?:conda|mamba|micromamba) install(?= )/],
  ["apt", /^apt(?:-get)? (?:-\w+ ){0,2}install(?= )/],
  ["rpm", /^(?:dnf|yum) (?:-y )?install(?= )/],
  ["apk", /^apk add(?= )/],
  ["brew", /^brew install(?= )/],
  ["cargo", /^cargo (?:install|add)(?= )/],
  ["gem", /^gem install(?= )/],
  ["go", /^go (?:install|get)(?= \S+\.\S+\/)/],
  ["winget", /^winget install(?= )/],
  ["choco", /^choco install(?= )/],
];

const MAX_PACKAGES = 100;

/** Options whose next word is not a package. */
const TAKES_VALUE =
  /^(?:-[icfnt]|--(?:(?:extra-)?index(?:-url|-strategy)?|find-links|target|prefix|python|channel|name|registry|version|group|extra|constraint|trusted-host|(?:no|only)-binary|features|source|filter|torch-backend))$/;
const PACKAGE = /^(?:[@a-z\d][\w@/.:+#=<>~^!*,[\]-]*)$/i;
/** Where a command that is not set off as code runs into its sentence. */
const ENGLISH =
  /^(?:and|or|to|the|a|an|in|is|it|if|for|from|with|then|first|of|on|as|will|that|not|see|still|without|works|happens|needed|hint|output|complete[ds]?|commands?|fail(?:s|ed|ure)?)$/;

/** What comes before a command that stands as one, rather than in the middle of a sentence. */
const SET_OFF = /(?:^|[`"'$&;|>!%:(]|\b(?:sudo|uv|RUN|then|do)|\s-\w|\/)\s*$/;

/** Each command above holds one of these. V8 is quickest to find a short word whose first letter is rare. */
const CLUES = ["install", "dd ", "x ", "pm ", "bun ", "go ", "v "];
const PROGRAM =
  /\b(?:pip3?|pipx|uvx?|poetry|conda|mamba|micromamba|np[mx]|pnpm|yarn|bunx?|apt|apt-get|dnf|yum|apk|brew|cargo|gem|go|winget|choco)[ "']/g;

/** "pip requests==2.32.0", one for each package that a command names. */
export function installsIn(file: TextFile): Sighting[] {
  const text = file.text.replaceAll("\t", " ");
  const starts = new Set<number>();
  for (const offset of CLUES.flatMap((clue) => offsetsOf(text, clue))) {
    const from = Math.max(offset - 20, 0);
    const near = text.slice(from, offset + 4);
    for (let match = PROGRAM.exec(near); match; match = PROGRAM.exec(near)) {
      const start = from + match.index;
      const mayBeCut = match.index === 0 && from > 0;
      if (mayBeCut || starts.has(start)) continue;
      if (commandOf(asWords(text.slice(start, start + 80)))) starts.add(start);
    }
  }
  return eachCommand(text, starts, (line, offset) => installsAt(file, asWords(line), offset));
}

function commandOf(line: string) {
  return COMMANDS.find(([, pattern]) => pattern.test(line));
}

function installsAt({ text, role }: TextFile, line: string, offset: number): Sighting[] {
  const [ecosystem, command, runs] = commandOf(line) ?? [];
  if (!command) return [];
  const before = lineBefore(text, offset, 80);
  if (role !== "prose" && /^\s*(?:#|\/\/|\*) /.test(before)) return [];
  const [rest = ""] = line.replace(command, "").split(/[`;&|)]| [#(]| \d?>|\\n/, 1);
  const packages = packagesIn(rest.trim().split(/\s+/), runs || !SET_OFF.test(before) ? 1 : MAX_PACKAGES);
  return packages.map((name) => ({ kind: "install", value: `${ecosystem} ${name}`, offset }));
}

/** A command line, or the list of arguments that a script passes to a subprocess, as words one space apart. */
function asWords(command: string): string {
  return command.replace(/["'], ?["']| {2,}/g, " ");
}

function packagesIn(words: readonly string[], most: number): string[] {
  const packages: string[] = [];
  for (let at = 0; at < words.length && packages.length < most; at++) {
    const word = words[at] ?? "";
    const name = word.replace(/^\\?["']/, "").replace(/\\?["'].*$|[.,:]$/, "");
    if (word === "-r" || word === "--requirement") {
      const file = words[++at]?.replace(/["',\]]|\.$/g, "");
      if (file) packages.push(`-r ${file}`);
    } else if (TAKES_VALUE.test(word)) at++;
    else if (ENGLISH.test(name) || /^[A-Z_]+=[^=]/.test(word)) break;
    else if (!word.startsWith("-")) {
      if (PACKAGE.test(name) && /[a-z]/i.test(name)) packages.push(name);
      // An unmatched quote or a full stop ends the string or the sentence that held the command.
      if (/[.,:]$/.test(word) || /^[^"'\\]+["']/.test(word)) break;
    }
  }
  return packages;
}
