import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { addSource, approve, listSources, sync, verify } from "../../src/index.ts";
import { statuses, withUpstream } from "./upstream.ts";

test("sync drops the objects of commits that stopped waiting, and keeps pinned and waiting ones", async (t) => {
  const { project, upstream, first } = await withUpstream(t);
  const advance = (text) => {
    upstream.write({ "skills/tea/notes.md": text });
    return upstream.commit();
  };
  upstream.git("branch", "slow");
  await addSource(upstream.root, { ...project.options, project: true });
  await addSource(upstream.root, { ...project.options, ref: "slow" });
  const slow = advance("slow");
  upstream.git("branch", "--force", "slow");

  const commits = [];
  for (let round = 0; round < 7; round++) {
    commits.push(advance(`round ${round}`));
    await sync(project.options);
  }
  const cwd = join((await listSources(project.options))[0].dir, "../../objects");
  const git = (...args) => spawnSync("git", ["--git-dir=.git", ...args], { cwd, env: project.env }).status;
  const has = (commit) => git("cat-file", "-e", commit) === 0;
  assert.deepEqual([first, slow, ...commits].filter(has), [first, slow, ...commits.slice(-2)]);
  assert.equal(git("fsck"), 0);

  upstream.remove(".git");
  for (const user of [false, true]) {
    const { sources } = await approve({ ...project.options, user, all: true });
    assert.equal(sources[0].commit, user ? slow : commits.at(-1));
  }
  assert.deepEqual(statuses(await verify({ ...project.options, user: true })), ["jam pinned", "tea pinned"]);
});
