// The skills that a prompt names or a command reaches. A command can always hide a path, so this is best effort.
import { existsSync } from "node:fs";
import { realTreePath, treePath } from "../../../tree/disk.ts";
import { ancestry, isWithin, join, parentOf } from "../../../tree/paths.ts";
import type { Subject } from "../request.ts";
import { type Candidate, candidatesOf, skillFileIn, skillsNamed } from "./candidates.ts";
import { directoriesOf, type Session } from "./directories.ts";

const MAX_PATH_LENGTH = 4096;
const MAX_FOLDER_CHANGES = 16;

/** Codex loads `[$any](path)` by its path, which may have spaces in it. */
const LINK_TARGET = /\[\$[\w:-]+\]\s*\((?:skill:\/\/)?([^)\0\n]{1,4095})\)/g;

export async function mentionedIn(
  session: Session,
  subject: Exclude<Subject, { kind: "skill" | "expanded" | "subagent" }>,
  cwd: string,
) {
  if (subject.kind === "file") return holding(session, [treePath(subject.path, cwd)]);
  if (subject.kind === "shell") return holding(session, pathsInCommand(session, subject.command, cwd));
  const { text, sigils } = subject;
  const words = wordsIn(session, text).map((word) => withoutStop(word.replace(/^(?:@|skill:\/\/)/, "")));
  const linked = [...text.matchAll(LINK_TARGET)].map(([, target = ""]) => target.trim());
  const paths = [...subject.paths, ...[...words, ...linked].filter((word) => word.includes("/"))];
  return [
    ...(await skillsNamed(session, namesIn(text, sigils))),
    ...holding(
      session,
      paths.map((it) => treePath(it, cwd)),
    ),
  ];
}

function namesIn(text: string, sigils: string): string[] {
  const name = "([\\p{L}\\p{N}_.:-]+)";
  // Codex takes `$name` wherever it stands. A `/` or `@` inside a word belongs to a path or an address.
  const mention = sigils === "$" ? `\\$${name}` : `(?<![\\w/.~])[${sigils}]${name}(?![\\p{L}\\p{N}_.:/-])`;
  // A client may end a name at punctuation, or where a script without spaces goes on.
  return [...text.matchAll(new RegExp(mention, "gu"))]
    .flatMap(([, whole = ""]) => [
      whole,
      withoutStop(whole),
      ...[/[.:]/, /[^\w:-]/, /[^\w-]/].flatMap((end) => whole.split(end, 1)),
    ])
    .filter((it) => it !== "");
}

function withoutStop(word: string): string {
  return word.replace(/[.:,!?]{1,3}$/, "");
}

/** Each word as a shell would join it, and the words inside quotes, which may be a command of their own. */
function wordsIn({ machine }: Session, text: string): string[] {
  const joined = text.match(/(?:"[^"\n]*"|'[^'\n]*'|\\.|[^\s"'\\;|&<>()`=]){1,4096}/g) ?? [];
  const words = [
    ...joined.map((word) => word.replace(process.platform === "win32" ? /["']/g : /["'\\]/g, "")),
    ...text.split(/[\s"';|&<>()`=]+/),
  ];
  const variables: Readonly<Record<string, string | undefined>> = {
    ...machine.env,
    HOME: machine.home,
    PWD: ".",
  };
  return [...new Set(words)]
    .filter((word) => word !== "" && word.length < MAX_PATH_LENGTH && !word.includes("\0"))
    .map((word) => word.replace(/^~(?=\/|$)|^\$\{?(\w+)\}?/, (all, name = "HOME") => variables[name] ?? all));
}

function pathsInCommand(session: Session, command: string, cwd: string): string[] {
  const folders = [cwd];
  for (const [, target = ""] of command.matchAll(/\b(?:cd|pushd)[ \t]+([^\n;|&]+)/g)) {
    const [word] = wordsIn(session, target);
    if (word && folders.length <= MAX_FOLDER_CHANGES) folders.push(treePath(word, folders.at(-1)));
  }
  return wordsIn(session, command).flatMap((word) => folders.map((folder) => treePath(word, folder)));
}

/** The client's skills that hold one of `paths`, or that a pattern among them may reach. */
function holding(session: Session, paths: readonly string[]): Candidate[] {
  const directories = paths.length > 0 ? directoriesOf(session) : [];
  const stems = paths
    .flatMap((path) => /^[^*?[{]*(?=[*?[{])/.exec(path)?.[0] ?? [])
    .filter((stem) => directories.some((directory) => stem.startsWith(`${directory}/`)));
  // Most words of a command are no paths, and this is the cheap way to drop them.
  const existing = new Set(paths.flatMap((path) => [...ancestry(path)].find(existsSync) ?? []));
  const around = [...existing].flatMap((path) => [path, realTreePath(path), realTreePath(parentOf(path))]);
  const folders = new Set(around.flatMap((path) => [...ancestry(path)]));
  const skills = new Set([...folders].filter((it) => skillFileIn(session, it)).map((it) => realTreePath(it)));
  if (skills.size === 0 && stems.length === 0) return [];
  const isReached = ({ path }: Candidate) =>
    skills.has(realTreePath(path)) || stems.some((it) => path.startsWith(it) || isWithin(it, path));
  // Usually the way to the paths shows each skill to be the client's. Failing that, a link anywhere may.
  const near = stems.length > 0 ? [] : candidatesOf(seeingOnly(folders, session)).filter(isReached);
  const isSettled =
    near.length > 0 && new Set(near.map(({ path }) => realTreePath(path))).size === skills.size;
  return isSettled ? near : candidatesOf(session).filter(isReached);
}

function seeingOnly(folders: ReadonlySet<string>, session: Session): Session {
  const { disk } = session;
  const list = (path: string) =>
    disk.list(path).filter(({ name, kind }) => kind !== "folder" || folders.has(join(path, name)));
  return { ...session, disk: { ...disk, list } };
}
