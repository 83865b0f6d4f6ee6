// From 3,000 files a second thread shares the hashing, which must change no result.
import assert from "node:assert/strict";
import { statSync, utimesSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { sandbox, skillText } from "../support/sandbox.ts";

const onLinux = { skip: process.platform !== "linux" && "needs Linux's file names and access times" };
const names = Array.from({ length: 40 }, (_, at) => `skill-${String(at).padStart(2, "0")}`);

function large(t) {
  const files = names.flatMap((name) => [
    [`.claude/skills/${name}/SKILL.md`, skillText(name)],
    ...Array.from({ length: 100 }, (_, at) => [
      `.claude/skills/${name}/notes/${at}.md`,
      `${name} ${at}\n`.repeat(1000),
    ]),
  ]);
  const project = sandbox(t, Object.fromEntries(files));
  assert.equal(project.run("init").status, 0);
  return project;
}

test("a scan of thousands of files finds each change, wherever in the list it is", (t) => {
  const project = large(t);
  assert.equal(project.run("verify").status, 0);

  const edited = names.filter((_, at) => at % 3 === 0);
  for (const name of edited) {
    // Its neighbour's text, so that a hash filed under the wrong position would pass.
    project.write({ [`.claude/skills/${name}/notes/50.md`]: `${name} 51\n`.repeat(1000) });
  }
  const expected = names.map((name) => [name, edited.includes(name) ? "changed" : "pinned"]);
  for (const command of ["verify", "list"]) {
    const { skills } = JSON.parse(project.run(command, "--json").stdout);
    assert.deepEqual(
      skills.map(({ name, status }) => [name, status]),
      expected,
    );
  }
});

test("names that decode alike shift no hash onto another file", onLinux, (t) => {
  const project = large(t);
  project.write({ ".claude/skills/odd/SKILL.md": skillText("odd") });
  for (const byte of [0xfe, 0xff])
    writeFileSync(Buffer.concat([Buffer.from(project.path(".claude/skills/odd/a")), Buffer.of(byte)]), "");
  for (const command of ["verify", "list"]) {
    const { skills } = project.json(command).json;
    assert.deepEqual(
      skills.filter(({ status }) => status !== "pinned").map(({ name, status }) => [name, status]),
      [["odd", "unreadable"]],
    );
  }
});

test("what a link may not reach is not read ahead either", onLinux, (t) => {
  const project = large(t);
  const outside = project.at("outside");
  outside.write({ "SKILL.md": skillText("outside"), "secret.txt": "Secret.\n" });
  project.write({ ".claude/skills/skill-00/out": { link: outside.root } });
  const [secret, control] = [outside.path("secret.txt"), project.path(".claude/skills/skill-01/SKILL.md")];
  for (const path of [secret, control]) utimesSync(path, 0, 0);
  for (const command of ["verify", "list"])
    assert.equal(project.json(command).json.skills[0].status, "unreadable");
  if (statSync(control).atimeMs === 0) return t.skip("this file system keeps no access times");
  assert.equal(statSync(secret).atimeMs, 0);
});
