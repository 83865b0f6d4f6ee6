// Shell commands that bring in code: downloads that are run, and package installs.
import type { TextFile } from "../text-file.ts";
import { hostOf, urlsIn, type WrittenUrl } from "../urls.ts";
import { installsIn } from "./installs.ts";
import { isRemoteHost } from "./network.ts";
import { eachCommand, lineBefore, offsetsOf, oneLine, type Sighting } from "./sighting.ts";

/** Other downloaders than curl and wget are looked for only before a URL. */
const DOWNLOADER = /\b(?:iwr|irm|Invoke-WebRequest|Invoke-RestMethod|DownloadString|urlopen)\b/i;

/** No word runs past a `|`, or each pipe in a row would read all the rest. */
const RUNNER = String.raw`(?:sudo\s+(?:-[^\s|]+\s+){0,3})?(?:env\s+)?(?:\w+=[^\s|]*\s+){0,4}(?:[\w/]*/)?(?:(?:ba|z|da|k|fi)?sh|python[\d.]*|node|ruby|perl|php|pwsh|powershell|iex|Invoke-Expression)\b(?![.-])`;
/** With `-c`, `-m`, `-e` or a script of its own, an interpreter takes the download as data. */
const PIPED = new RegExp(String.raw`(?<!\|)\|\s*${RUNNER}(?!\s+(?:-[cmep]\b|[\w./-]+\.\w))`, "i");
const SUBSTITUTED =
  /\b(?:(?:ba|z|da|k)?sh|python3?|node|ruby|perl|source|eval)\s+(?:-\w+\s+){0,2}["']?(?:<\(|\$\(|`)\s*$|\b(?:iex|Invoke-Expression|exec|eval)\s*\((?:[^;]{0,60}[.(])?$/i;
const SAVED =
  /(?:\s(?:-\w{0,10}[oO]|--output(?:-document)?|-OutFile)|>)[ =]?["']?([\w./~${}-]+\.\w+|[\w.~${}-]*\/[\w./-]+)/;

export function commandsIn(file: TextFile, urls: readonly WrittenUrl[]): Sighting[] {
  const { text } = file;
  const starts = [...offsetsOf(text, "curl"), ...offsetsOf(text, "wget")].filter((offset) =>
    /^\W?\w{4}(?:\.exe)?\s/.test(text.slice(Math.max(offset - 1, 0), offset + 9)),
  );
  for (const { offset } of urls) {
    const before = lineBefore(text, offset, 100);
    const at = before.search(DOWNLOADER);
    if (at >= 0) starts.push(offset - before.length + at);
  }
  const remotes = offsetsOf(text, "@").flatMap((offset) => gitRemoteAt(text, offset));
  return [
    ...eachCommand(text, starts, (line, offset) => downloadAt(text, line, offset)),
    ...remotes,
    ...installsIn(file),
  ];
}

/** `git@host:path`, which has no scheme. */
function gitRemoteAt(text: string, offset: number): Sighting[] {
  const host = text.endsWith("git", offset) && /^@([\w.-]+):/.exec(text.slice(offset, offset + 256))?.[1];
  return host && isRemoteHost(host) ? [{ kind: "host", value: host.toLowerCase(), offset }] : [];
}

function downloadAt(text: string, line: string, offset: number): Sighting[] {
  const [command = ""] = line.split("`", 1);
  const written = urlsIn(command)[0]?.url;
  const bare = written
    ? undefined
    : /^\w+(?: +-[a-zA-Z]+)* +["']?([a-z\d-]+(?:\.[a-z\d-]+)+\/[^\s"'|)]*)/.exec(command)?.[1];
  const url = written ?? bare;
  const sightings: Sighting[] = [];
  if (bare && isRemoteHost(hostOf(bare))) sightings.push({ kind: "host", value: hostOf(bare), offset });
  const [fetch = ""] = command.split("|", 1);
  // Without a source, it is someone writing about `curl | sh`.
  if (!url && !/[$(]/.test(fetch)) return sightings;
  const isRun =
    PIPED.test(command) ||
    SUBSTITUTED.test(lineBefore(text, offset, 100)) ||
    isRunLater(SAVED.exec(fetch)?.[1] ?? url ?? "", text.slice(offset + 4, offset + command.length + 300));
  if (isRun)
    sightings.push({
      kind: "download-and-run",
      value: url ?? /\$[^\s"']+/.exec(fetch)?.[0] ?? oneLine(fetch),
      offset,
    });
  return sightings;
}

/** Whether the next few lines run the saved file or make it executable. */
function isRunLater(saved: string, following: string): boolean {
  const name = saved.slice(saved.lastIndexOf("/") + 1);
  if (name === "" || !following.includes(name)) return false;
  const runs =
    /(?:(?<![\w.-])(?:(?:ba|z)?sh|python3?|node|source|chmod (?:[ua]?\+x|7\d\d)) +["']?|(?:\n|&&|;|sudo) *\.\/)([^\s"';&`]+)/g;
  return [...following.matchAll(runs)].some(([, path = ""]) => path === name || path.endsWith(`/${name}`));
}
