import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { machineOf } from "../../src/config/machine.ts";
import {
  attest,
  check,
  diff,
  doctor,
  edit,
  generateKey,
  init,
  inventory,
  list,
  listReceipts,
  restore,
  verify,
  verifyReceipts,
} from "../../src/index.ts";
import { recordAll } from "../../src/receipts/record.ts";
import { sandbox } from "../support/sandbox.ts";
import { assertArtifact, assertValid } from "../support/schemas.ts";
import { onDisk, runs, skillFiles } from "./arbitraries.ts";

test("receipts come back from the log as they were written, in a chain that verifies", async (t) => {
  const { options } = sandbox(t, {}, { git: false });
  const text = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.constantFrom("\n", '","hash":"', "\ud800", "😀".repeat(600)),
  );
  const facts = fc.record({ name: text, location: text, declared_tools: fc.array(text, { maxLength: 3 }) });
  const written = await recordAll(
    { machine: machineOf(options), layers: [] },
    fc.sample(facts, runs(300)).map((it) => ({ ...it, event: "load", outcome: "delivered" })),
  );
  const { receipts } = listReceipts({ ...options, limit: 300 });
  assert.deepEqual(receipts, JSON.parse(JSON.stringify(written)));
  for (const receipt of receipts) assertValid("receipt", receipt);
  const { ok, count } = await verifyReceipts(options);
  assert.deepEqual({ ok, count }, { ok: true, count: 300 });
});

test("any skills that are pinned and signed verify, on disk and in a commit", async (t) => {
  const project = sandbox(t);
  for (const [at, files] of fc.sample(skillFiles, runs(25)).entries()) project.write(onDisk(files, `s${at}`));
  const options = project.options;
  await generateKey({ ...options, output: "../key", passphrase: "" });
  const signers = [{ key: "key.pub" }];
  project.write({ ".skillsum/key.pub": project.read("../key.pub") });
  await init(options);
  project.write({ ".skillsum/config.json": JSON.stringify({ policy: { signers } }) });
  const statuses = async (ref) => (await verify({ ...options, ref })).skills.map((skill) => skill.status);

  assert.deepEqual(await statuses(), Array(25).fill("untrusted"));
  await attest({ ...options, key: "../key.key" });
  assert.deepEqual(await statuses(), Array(25).fill("pinned"));
  assert.deepEqual(await statuses(project.commit()), Array(25).fill("pinned"));
});

test("every report on any changed skills is valid JSON of its schema, and the store gives them back", async (t) => {
  const project = sandbox(t);
  const { options } = project;
  const samples = fc.sample(skillFiles, runs(24));
  const names = samples.slice(12).map((_, at) => `s${at}`);
  const install = (offset) => {
    for (const [at, name] of names.entries())
      project.write(onDisk(samples[at + offset], `.agents/skills/${name}`));
  };
  const survives = (report) => assertArtifact(JSON.parse(JSON.stringify(report)));

  install(0);
  survives(await init(options));
  const approved = await verify(options);
  project.remove(".agents");
  install(12);
  for (const report of [verify, diff, list, doctor, inventory]) survives(await report(options));
  survives(await check([], options));
  survives(await edit(names[0], options));
  for (const name of names) survives(await restore({ ...options, name }));
  assert.equal(approved.ok, true);
  assert.deepEqual(await verify(options), approved);
});
