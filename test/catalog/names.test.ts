// `verify` calls a skill by its folder, and the catalog by its frontmatter. Users copy one into the other.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openShelf, openSkill } from "../../dist/index.js";
import { sandbox } from "../support/sandbox.ts";
import { config, init, installPlugins, skill } from "./fixtures.ts";

const FOLDER = ".claude/skills/folder";

async function pinned(t, files = {}) {
  const project = sandbox(t, { ...skill(FOLDER, "declared"), ...files });
  await init(project.options);
  return project;
}

test("opening a name that only verify shows gives the catalog's name, and no skill", async (t) => {
  const project = await pinned(t, {
    ...skill(".codex/skills/copy", "declared"),
    ...skill("docs/example", "example"),
    ".claude/skills/Plain Text/SKILL.md": "Just words.",
  });
  installPlugins(project, { "kit@shop": skill("skills/jam", "jam") });
  const shelf = openShelf(project.options);
  for (const [word, reason] of [
    ["folder", /ask for "declared"$/],
    ["copy", /ask for "declared"$/],
    ["Plain Text", /ask for "plain-text"$/],
    ["kit", /ask for "jam"$/],
    ["example", /catalog\.folders/],
    ["nothing", /^it is unknown$/],
  ]) {
    const request = { ...project.options, by: "model" };
    for (const result of [await openSkill(word, request), await shelf.open(word, request)]) {
      assert.equal(result.code, "unknown");
      assert.match(result.reason, reason);
    }
  }
  assert.match(project.ok("open", ".codex/skills/copy"), /name="declared"/);
});

test("a folder does not answer to an excluded name, and a model is not told of a skill that is closed to it", async (t) => {
  const project = await pinned(t, {
    ...skill(".claude/skills/other", "folder"),
    ".claude/skills/ship/SKILL.md":
      "---\nname: deploy\ndescription: d\ndisable-model-invocation: true\n---\nGo.",
    ".skillsum/config.json": config({ exclude_skills: ["folder"] }),
  });
  const open = (word, by) => openSkill(word, { ...project.options, by });
  assert.equal((await open("folder", "user")).code, "unknown");
  assert.match((await open("ship", "user")).reason, /"deploy"/);
  assert.equal((await open("ship", "model")).reason, "it is unknown");
});
