import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { test } from "node:test";
import { stripVTControlCharacters } from "node:util";
import { needsPrograms } from "../support/needs.ts";
import { CLI, skillText } from "../support/sandbox.ts";
import { lockOf, pinned, verified } from "../support/verdicts.ts";

const TEA = "skills/tea/SKILL.md";
const onPty = process.platform === "linux" ? needsPrograms("script") : { skip: "needs util-linux's script" };

/** Runs `approve` on a pseudo-terminal, and types what `answer` returns once it is asked. */
function approveOnPty(project, args, answer) {
  const env = { ...project.env, TERM: "xterm", NODE: process.execPath, CLI };
  const child = spawn("script", ["-qec", `"$NODE" "$CLI" approve ${args}`, "/dev/null"], {
    cwd: project.root,
    env,
    timeout: 60_000,
  });
  let raw = "";
  child.stdout.setEncoding("utf8").on("data", (text) => {
    const wasAsked = raw.includes("[y/N]");
    raw += text;
    if (!wasAsked && raw.includes("[y/N]")) child.stdin.write(answer());
  });
  return new Promise((settle) =>
    child.on("close", (status) => settle({ status, raw, screen: stripVTControlCharacters(raw) })),
  );
}

test(
  "approve shows the review, and pins the bytes that it showed even if they change meanwhile",
  onPty,
  async (t) => {
    const project = pinned(t, { [TEA]: skillText("tea", "Old.") });
    const shown = {
      [TEA]: skillText("tea", "Shown. \x1b[2J"),
      "skills/tea/run.py": 'get("https://new.dev/a")\n',
    };
    project.write(shown);
    const { status, raw, screen } = await approveOnPty(project, "tea", () => {
      project.write({ [TEA]: skillText("tea", "Swapped."), "skills/tea/late.md": "late\n" });
      return "y\n";
    });
    assert.equal(status, 0, screen);
    assert.match(screen, /contacts new\.dev.*│- Old\..*│\+ Shown\. <U\+001B>\[2J.*Approve 1 skill\?/s);
    assert.ok(!raw.includes("\x1b[2J"));
    assert.equal(verified(project)["skills/tea"], "changed, modified SKILL.md, added late.md");
    assert.match(project.ok("diff"), /│- Shown\..*│\+ Swapped\./s);
    project.write(shown);
    project.remove("skills/tea/late.md");
    assert.equal(verified(project).exit, 0);
  },
);

test("a renamed skill is shown as one move, and approving it drops only its old entry", onPty, async (t) => {
  const project = pinned(t, {
    [TEA]: skillText("tea", "Read before."),
    "skills/jam/SKILL.md": skillText("jam"),
  });
  project.git("mv", "skills/tea", "skills/chai");
  project.remove("skills/jam");
  assert.deepEqual(
    project.json("diff", "chai").json.skills.map(({ change, notes, files }) => [change, notes, files]),
    [["moved", ["Moved from skills/tea"], []]],
  );
  const { screen } = await approveOnPty(project, "chai", () => "y\n");
  assert.match(screen, /Moved from skills\/tea.*Approve 1 skill\?.*skills\/tea {2}entry removed/s);
  assert.doesNotMatch(screen, /Read before|jam/);
  assert.deepEqual(Object.keys(lockOf(project).skills), ["skills/chai", "skills/jam"]);
});

test("a moved skill's edits are shown, and if it is refused its old entry stays", (t) => {
  const project = pinned(t, { [TEA]: skillText("tea"), "skills/tea/notes.md": "Notes.\n" });
  project.git("mv", "skills/tea", "skills/chai");
  project.write({ "skills/chai/SKILL.md": skillText("chai", "Added.") });
  assert.match(project.ok("diff", "chai"), /Moved from skills\/tea.*│\+ Added\./s);
  project.write({ ".gitignore": "notes.md\n" });
  project.git("rm", "--cached", "--force", "skills/chai/notes.md");
  assert.match(project.run("approve", "chai", "--yes").stdout, /Git ignores notes\.md/);
  assert.deepEqual(Object.keys(lockOf(project).skills), ["skills/tea"]);
});

test("a moved skill keeps its entry's source and uncovered paths", (t) => {
  const project = pinned(t, { [TEA]: skillText("tea"), ".gitignore": ".env\n" });
  project.write({ "skills/tea/.env": "TOKEN=secret\n" });
  project.ok("approve", "tea", "--uncovered", ".env", "--yes");
  const lock = lockOf(project);
  const entry = { ...lock.skills["skills/tea"], source: "team/skills", commit: "a".repeat(40) };
  project.write({ ".skillsum/lock.json": JSON.stringify({ ...lock, skills: { "skills/tea": entry } }) });

  project.git("mv", "skills/tea", "skills/chai");
  for (const shown of [project.ok("diff", "chai"), project.ok("diff")]) {
    assert.match(shown, /Moved from skills\/tea/);
    assert.doesNotMatch(shown, /secret/);
  }
  project.ok("approve", "chai", "--yes");
  assert.deepEqual(lockOf(project).skills, { "skills/chai": { ...entry, name: "chai" } });

  project.git("mv", "skills/chai", "chai");
  project.write({ "chai/SKILL.md": skillText("chai", "Edited.") });
  project.ok("approve", "--all", "--yes");
  const { source, commit, uncovered } = lockOf(project).skills.chai;
  assert.deepEqual([source, commit, uncovered], ["team/skills", undefined, [".env"]]);

  const policy = { allowed_sources: ["github.com/others/*"] };
  project.write({ ".skillsum/config.json": JSON.stringify({ version: 1, policy }) });
  project.git("mv", "chai", "tea");
  assert.match(project.run("approve", "tea", "--yes").stdout, /team\/skills/);
  assert.deepEqual(Object.keys(lockOf(project).skills), ["chai"]);
});

test("a copy is no move from an entry whose skill other clones may have", (t) => {
  const project = pinned(t, { [TEA]: skillText("tea"), ".gitignore": "/skills/tea\n" });
  project.remove("skills/tea");
  project.write({ "skills/chai/SKILL.md": skillText("tea") });
  assert.deepEqual(project.json("approve", "chai", "--yes").json.dropped, []);
});

for (const [title, keys] of [
  ["no", "n\n"],
  ["Enter", "\n"],
  ["Ctrl-D", "\x04"],
  ["Ctrl-C", "\x03"],
]) {
  test(`${title} approves nothing`, onPty, async (t) => {
    const project = pinned(t, { [TEA]: skillText("tea") });
    const lock = project.read(".skillsum/lock.json");
    const { status, screen } = await approveOnPty(project, "tea --uncovered vendor", () => keys);
    assert.match(screen, /Newly uncovered: .* vendor /);
    assert.equal(status, 1);
    assert.equal(project.read(".skillsum/lock.json"), lock);
  });
}

test("approve --sign satisfies a policy that verify says needs a signer", (t) => {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const config = { policy: { signers: [{ key: publicKey.export({ type: "spki", format: "pem" }) }] } };
  const project = pinned(t, { [TEA]: skillText("tea") });
  project.write({
    ".skillsum/config.json": JSON.stringify(config),
    "../key.pem": privateKey.export({ type: "pkcs8", format: "pem" }),
  });
  assert.match(
    project.run("verify").stdout,
    /A trusted signer reviews it with `skillsum approve tea --sign`/,
  );
  assert.match(project.run("approve", "tea", "--key", "../key.pem").stderr, /--key needs --sign/);
  project.write({ [TEA]: skillText("tea", "New.") });
  project.ok("approve", "tea", "--yes", "--sign", "--key", "../key.pem");
  assert.equal(verified(project).exit, 0);
});
