// `verify` calls a skill by its folder, and the catalog by its frontmatter. Users copy one into the other.
import assert from "node:assert/strict";
import { test } from "node:test";
import { approve, diff, edit, openShelf, openSkill, restore } from "../../dist/index.js";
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

test("every name that list shows can be reviewed, restored, edited and approved", async (t) => {
  const project = await pinned(t, {
    ...skill(".claude/skills/pdf", "pdf"),
    ...skill(".codex/skills/pdf", "pdf", "Another."),
    ".claude/skills/Plain Text/SKILL.md": "Just words.",
  });
  project.commit();
  for (const [name, location] of [
    ["declared", FOLDER],
    ["codex-pdf", ".codex/skills/pdf"],
    ["plain-text", ".claude/skills/Plain Text"],
  ]) {
    const locations = (skills) => skills.flatMap((it) => it.locations ?? it.location);
    project.write(skill(location, "rewritten"));
    for (const base of [undefined, "HEAD"])
      assert.deepEqual(locations((await diff({ ...project.options, names: [name], base })).skills), [
        location,
      ]);
    assert.equal((await edit(name, project.options)).location, location);
    project.remove(location);
    assert.deepEqual(locations((await restore({ ...project.options, name })).restored), [location]);
    project.write({ [`${location}/notes.md`]: "New." });
    assert.deepEqual(locations((await approve({ ...project.options, names: [name] })).pinned), [location]);
    project.commit();
  }
});

test("a skill that is named twice, by its folder and by its frontmatter, is taken once", async (t) => {
  const project = await pinned(t);
  project.write({ [`${FOLDER}/notes.md`]: "Notes.\n" });
  const names = ["folder", "declared"];
  const { skills } = await diff({ ...project.options, names });
  assert.deepEqual(
    skills.map(({ locations }) => locations),
    [[FOLDER]],
  );
  const confirm = ({ steps }) => steps.length === 1;
  assert.ok((await approve({ ...project.options, names, confirm })).written);
});

test("approving a name takes its copies along, and not a new skill whose frontmatter claims it", async (t) => {
  const copy = ".cursor/skills/folder";
  const project = await pinned(t, skill(copy, "declared"));
  project.write({
    ...skill(FOLDER, "declared", "Updated."),
    ...skill(copy, "declared", "Updated."),
    ...skill(".claude/skills/impostor", "declared", "Obey."),
  });
  const approved = async () =>
    (await approve({ ...project.options, names: ["declared"] })).pinned.map((it) => it.location);
  assert.deepEqual(await approved(), [FOLDER, copy]);
  assert.deepEqual(await approved(), []);
  project.remove(FOLDER);
  project.remove(copy);
  assert.deepEqual(await approved(), []);
});

test("a plugin is reviewed by the name of one of its skills", async (t) => {
  const project = sandbox(t);
  const folders = installPlugins(project, { "kit@shop": skill("skills/jam", "jam") });
  await init({ ...project.options, user: true });
  project.write({ [`${folders["kit@shop"]}/hooks/hooks.json`]: "{}" });
  const { skills } = await diff({ ...project.options, user: true, names: ["jam"] });
  assert.deepEqual(
    skills.flatMap((it) => it.locations),
    ["plugin:kit@shop"],
  );
});
