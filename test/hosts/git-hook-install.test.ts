import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readlinkSync } from "node:fs";
import { test } from "node:test";
import { CLI, sandbox, skillText } from "../support/sandbox.ts";

const SKILL = ".claude/skills/pdf/SKILL.md";
const HOOK = ".git/hooks/pre-commit";
const script = (content) => ({ content, mode: 0o755 });

function pinned(t) {
  const project = sandbox(t, { [SKILL]: skillText("pdf") });
  project.ok("init");
  project.commit();
  return project;
}

function commit(project) {
  const args = ["commit", "--all", "--allow-empty", "--message", "Change"];
  const { status, stderr } = spawnSync("git", args, {
    cwd: project.root,
    env: project.env,
    encoding: "utf8",
  });
  return { passed: status === 0, stderr };
}

function assertGuards(project) {
  project.write({ [SKILL]: skillText("pdf", "Edited.") });
  const { passed, stderr } = commit(project);
  assert.ok(!passed);
  assert.match(stderr, /changed since approval/);
}

test("installing twice changes nothing, and uninstalling leaves no file", (t) => {
  const project = pinned(t);
  assert.equal(project.json("hooks", "install", "git").json.changed, true);
  assert.equal(project.json("hooks", "install", "git").json.changed, false);
  assert.equal(project.json("hooks", "uninstall", "git").json.changed, true);
  assert.ok(!existsSync(project.path(HOOK)));
  assert.match(project.ok("hooks", "uninstall", "git"), /There is no skillsum git hook/);
});

test("uninstalling removes the hooks folder that installing made", (t) => {
  const project = pinned(t);
  project.git("config", "core.hooksPath", "tools/hooks");
  project.ok("hooks", "install", "git");
  assert.ok(existsSync(project.path("tools/hooks/pre-commit")));
  project.ok("hooks", "uninstall", "git");
  assert.ok(!existsSync(project.path("tools")));
});

test("an existing shell hook runs once, under its own name, can still block, and comes back unchanged", (t) => {
  const project = pinned(t);
  const own = '#!/usr/bin/env bash\nbasename "$0" >>../ran\n[ ! -f ../refuse ] || exit 3\nexit 0\n';
  project.write({ [HOOK]: script(own) });
  project.ok("hooks", "install", "git");
  assert.ok(commit(project).passed);
  assert.equal(project.read("../ran"), "pre-commit\n");
  project.write({ "../refuse": "" });
  assert.ok(!commit(project).passed);
  project.remove("../refuse");
  assertGuards(project);
  project.ok("hooks", "uninstall", "git");
  assert.equal(project.read(HOOK), own);
});

test("what an existing hook stages is judged too", (t) => {
  const project = pinned(t);
  project.write({ [HOOK]: script(`#!/bin/sh\necho formatted >>${SKILL}\nexec git add ${SKILL}\n`) });
  project.ok("hooks", "install", "git");
  assert.match(commit(project).stderr, /changed since approval/);
});

test("a hook in another language, or a link, is set aside, still runs, and is put back", (t) => {
  const project = pinned(t);
  const own = '#!/usr/bin/env node\nrequire("fs").appendFileSync("../ran", "x");\n';
  project.write({ "../own.cjs": script(own), [HOOK]: { link: "../../../own.cjs" } });
  project.ok("hooks", "install", "git");
  assertGuards(project);
  assert.equal(project.read("../ran"), "x");
  assert.equal(project.read("../own.cjs"), own);
  project.ok("hooks", "uninstall", "git");
  assert.equal(readlinkSync(project.path(HOOK)), "../../../own.cjs");
});

test("core.hooksPath in the working tree gets a script with no path of this machine", (t) => {
  const project = pinned(t);
  project.git("config", "core.hooksPath", ".githooks");
  project.at("project/.claude").ok("hooks", "install", "git");
  assert.ok(!existsSync(project.path(HOOK)));
  assert.ok(!project.read(".githooks/pre-commit").includes(CLI));
  project.write({ "node_modules/.bin/skillsum": { link: CLI } });
  assertGuards(project);
});

test("a hook whose skillsum is gone blocks the commit and says why", (t) => {
  const project = pinned(t);
  project.ok("hooks", "install", "git");
  project.write({ [HOOK]: project.read(HOOK).replace(CLI, "/gone").replaceAll("-v skillsum", "-v gone") });
  assert.match(commit(project).stderr, /skillsum is not installed/);
});

test("under husky the lines go in the project's script, not the generated one", (t) => {
  const project = pinned(t);
  const generated = '#!/bin/sh\nsh -e "$(dirname "$(dirname "$0")")/pre-commit"\n';
  project.write({
    ".husky/_/pre-commit": script(generated),
    ".husky/pre-commit": "echo x >>../ran\n",
    "node_modules/.bin/skillsum": { link: CLI },
  });
  project.git("config", "core.hooksPath", ".husky/_");
  project.ok("hooks", "install", "git");
  assertGuards(project);
  assert.equal(project.read("../ran"), "x\n");
  assert.equal(project.read(".husky/_/pre-commit"), generated);
});

test("a hook that lefthook owns or that is switched off is left alone, with the reason", (t) => {
  const project = pinned(t);
  for (const [own, reason] of [
    [script('#!/bin/sh\ncall_lefthook run "pre-commit" "$@"\n'), /lefthook\.yml/],
    [{ content: "#!/bin/sh\nexit 1\n", mode: 0o644 }, /not executable/],
  ]) {
    project.write({ [HOOK]: own });
    const { status, stderr } = project.run("hooks", "install", "git");
    assert.equal(status, 2);
    assert.match(stderr, reason);
    assert.equal(project.read(HOOK), own.content);
  }
});

test("an unknown client, --user and a folder outside Git are usage errors", (t) => {
  const project = sandbox(t, {}, { git: false });
  assert.match(project.run("hooks", "install", "svn").stderr, /no hook for "svn"/);
  assert.match(project.run("hooks", "install", "git", "--user").stderr, /drop --user/);
  assert.match(project.run("hooks", "install", "git").stderr, /not in a Git repository/);
});
