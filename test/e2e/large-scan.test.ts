// From 3,000 files a second thread shares the hashing, which must change no result.
import assert from "node:assert/strict";
import { test } from "node:test";
import { sandbox, skillText } from "../support/sandbox.ts";

test("a scan of thousands of files finds each change, wherever in the list it is", (t) => {
  const names = Array.from({ length: 40 }, (_, at) => `skill-${String(at).padStart(2, "0")}`);
  const files = names.flatMap((name) => [
    [`.claude/skills/${name}/SKILL.md`, skillText(name)],
    ...Array.from({ length: 100 }, (_, at) => [
      `.claude/skills/${name}/notes/${at}.md`,
      `${name} ${at}\n`.repeat(1000),
    ]),
  ]);
  const project = sandbox(t, Object.fromEntries(files));
  assert.equal(project.run("init").status, 0);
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
