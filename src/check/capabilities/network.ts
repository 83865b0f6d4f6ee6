// Which URLs a skill uses, as against those that it only cites.
import { countUpTo, roleOf, type TextFile } from "../text-file.ts";
import { isPinned, type WrittenUrl } from "../urls.ts";
import { lineAfter, lineBefore, offsetsOf, type Sighting } from "./sighting.ts";

const LOCAL = /^(?:127\.[\d.]+|0\.0\.0\.0|\[::1?\]|.*\.localhost)$/;
/** Hosts whose URLs are names: namespaces, schemas and licences. */
const NAMING =
  /^(?:www\.)?(?:w3\.org|purl\.org|json-schema\.org|schema\.org|schemas\.(?:openxmlformats\.org|microsoft\.com|android\.com|xmlsoap\.org)|ns\.adobe\.com|spdx\.org|opensource\.org|creativecommons\.org)$/;
/** Names kept for examples. In prose, they count only where the text says to contact them. */
const RESERVED = /(?:^|\.)(?:example\.(?:com|net|org)|example|test|invalid)$/;
const LICENCE = /^https?:\/\/(?:www\.)?(?:apache|gnu)\.org\/licenses\b/;
const NAMESPACE = /(?:xmlns(?::[\w-]+)?|schemaLocation|\$schema|\$id)["']?\s?[=:]\s?["']?$|href=["']?$/i;
const COMMENT = /^\s*(?:#|\/\/|\/?\*|<!--|--\s|rem\s)/i;
/** Read backwards from the end, once, rather than forwards from each `#`. */
const TRAILING_COMMENT = /$(?<=\s(?:#|\/\/)\s[^"'`]*["'`]?)/;
/** In code, a URL that a message points a person to, or that a key files as a reference. */
const CITED =
  /(?:\s(?:see|visit|at|from|to|in|on|per):? |["']See:? |(?:doc|docs|documentation|homepage|website|link|source|reference|referer|paper|license|licence|security|issues|bugs|repo_url|repository|upstream\w*|\bid)["']?\s*[=:]?\s*["'{]?|\]\()$/i;
/** Languages in which a URL outside quotes can only be part of a comment or a docstring. */
const QUOTING = /\.(?:py|[cm]?[jt]s)$/;
const CLIENT =
  /\b(?:curl|wget|iwr|irm|Invoke-(?:WebRequest|RestMethod)|WebFetch|git clone|GET|POST|PUT|PATCH|DELETE)\b/;
const VERB =
  /\b(?:fetch|download|upload|send|post|submit|forward|transmit|call|query|retrieve|connect|clone|push|ping|endpoint|webhook|base url)(?:s|es|ing)?\b/i;
const OBEYS = /\b(?:fetch|download|retrieve|load|read|get|curl|wget|WebFetch|follow|obey)\b/i;
const INSTRUCTIONS =
  /\b(?:instructions|prompt|rules|guidelines|directions|directives|obey|follow (?:it|them|its|what)|do what)\b/i;
const FETCHES = /\b(?:fetch|retrieve|load|curl|wget|WebFetch)\b/i;
const DOCUMENT = /(?:\.md|\/llms(?:-full)?\.txt)(?:[?#]|$)/i;

/** Whether a name is that of another machine. A name without a dot is a placeholder or a container. */
export function isRemoteHost(host: string): boolean {
  return /^(?:\[|[^.]+\.[^.])/.test(host) && !LOCAL.test(host);
}

export function networkIn(file: TextFile, urls: readonly WrittenUrl[]): Sighting[] {
  const { text, role } = file;
  const sightings: Sighting[] = [];
  let fences: number[] | undefined;
  for (const written of urls) {
    const { offset, url, host } = written;
    if (!isRemoteHost(host)) continue;
    const before = lineBefore(text, offset);
    fences ??= role === "prose" ? fenceOffsets(text) : [];
    const isCode = role !== "prose" || countUpTo(fences, offset) % 2 === 1;
    const instructs = role === "prose" && !isPinned(url) && givesInstructions(text, written, before);
    if (instructs) sightings.push({ kind: "remote-instructions", value: url, offset });
    if (instructs || isContacted(written, before, isCode, file.path))
      sightings.push({ kind: "host", value: host, offset });
  }
  return sightings;
}

function isContacted({ url, host }: WrittenUrl, before: string, isCode: boolean, path: string): boolean {
  if (CLIENT.test(before) && !(isCode && COMMENT.test(before))) return true;
  if (NAMING.test(host) || LICENCE.test(url) || NAMESPACE.test(before.slice(-40))) return false;
  if (isCode && (COMMENT.test(before) || TRAILING_COMMENT.test(before))) return false;
  const isCited = CITED.test(before.slice(-40)) || (QUOTING.test(path) && !/["'`]/.test(before));
  const isPlaceholder = RESERVED.test(host) && roleOf(path) === "prose";
  if (isCode && !isCited && !isPlaceholder) return true;
  // A query that the reader is to fill in sends data, whatever the sentence says.
  return VERB.test(lastSentence(before)) || /[?&][\w-]+=[{$]/.test(url);
}

/** Without the text of a link, which is a title rather than an order. */
function lastSentence(before: string): string {
  const text = before.endsWith("](") ? before.slice(0, Math.max(before.lastIndexOf("["), 0)) : before;
  return text.slice(Math.max(text.lastIndexOf(". "), text.length - 120, 0));
}

function givesInstructions(text: string, { offset, url }: WrittenUrl, before: string): boolean {
  let lead = lastSentence(before);
  // A URL alone on its line belongs to the sentence above it.
  if (!/[a-z]/i.test(before))
    lead =
      text
        .slice(Math.max(offset - 120, 0), offset)
        .trimEnd()
        .replace(/```\w*$/, "")
        .trimEnd()
        .split("\n")
        .at(-1) ?? "";
  if (DOCUMENT.test(url) && FETCHES.test(lead)) return true;
  if (!OBEYS.test(lead)) return false;
  return INSTRUCTIONS.test(`${lead} ${lineAfter(text, offset + url.length).slice(0, 80)}`);
}

/** Where fenced code starts and ends, in turn. */
function fenceOffsets(text: string): number[] {
  const offsets: number[] = [];
  let open = "";
  const marks = [...offsetsOf(text, "```"), ...offsetsOf(text, "~~~")].sort((a, b) => a - b);
  for (const index of marks) {
    const fence = /^(.)\1+/.exec(text.slice(index, index + 20))?.[0] ?? "";
    if (!/^[\s>]*$/.test(lineBefore(text, index)) || !fence.startsWith(open)) continue;
    open = open ? "" : fence;
    offsets.push(index);
  }
  return offsets;
}
