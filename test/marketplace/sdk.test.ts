import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import * as sdk from "skillsum/marketplace";
import { REPO, writeFiles } from "../support/sandbox.ts";
import { assertValid } from "../support/schemas.ts";
import { listen, manifestOf, market, STORE, sha256, UPPER } from "./market.ts";

const ids = (manifests) => manifests.map(({ id }) => id);
const sample = (name) => join(REPO, "test/samples", name);

test("Agent Skill Marketplace's four calls work from a package with no node_modules", async (t) => {
  const m = market(t);
  for (const name of ["dist", "package.json"]) {
    cpSync(join(REPO, name), m.path(`node_modules/skillsum/${name}`), { recursive: true });
  }
  m.write({
    "example.mjs": `
      import { installSkill, listSkills, runSkill, uninstallSkill } from "skillsum/marketplace";
      const storePath = "./my-store.json";
      await installSkill(${JSON.stringify(m.module("upper-case", UPPER))}, { storePath });
      console.log((await listSkills({ query: "upper", storePath }))[0].id);
      console.log((await runSkill("upper-case", { text: "ship it" }, [], { storePath })).text);
      console.log(await uninstallSkill("upper-case", { storePath }));
      console.log((await runSkill("word-count", { text: "ship it" }, [], { storePath })).words);`,
  });
  const output = execFileSync(process.execPath, ["example.mjs"], {
    cwd: m.root,
    env: m.env,
    encoding: "utf8",
  });
  assert.equal(output, "upper-case\nSHIP IT\ntrue\n2\n");
  assert.deepEqual(JSON.parse(m.read("my-store.json")), { version: 1, installed: [] });
});

test("a version 1 store opens whole, and keeps every field when it is written", async (t) => {
  const m = market(t);
  const text = readFileSync(sample("marketplace-store-1.json"), "utf8");
  const { installed } = JSON.parse(text);
  m.write({ [STORE]: `\ufeff${text.replaceAll("\n", "\r\n")}` });
  assert.deepEqual(await sdk.installedSkills(m.options), installed);
  const added = await m.install("added", UPPER);
  const written = JSON.parse(m.read(STORE));
  assertValid("marketplace-store", written);
  assert.deepEqual(written, { version: 1, installed: [...installed, added] });
});

test("an entry written by another tool is read from its URL, and must match its checksum", async (t) => {
  const m = market(t);
  const good = m.module("old-good", UPPER);
  const bad = m.module("old-bad", "export default () => 1;");
  m.write({
    "modules/old-bad.mjs": "export default () => 2;",
    [STORE]: JSON.stringify({
      version: 1,
      installed: [{ ...good, checksum: good.checksum.toUpperCase() }, bad],
    }),
  });
  assert.deepEqual(await m.call("old-good", { text: "a" }), { text: "A" });
  await assert.rejects(m.call("old-bad"), /does not match the checksum/);
});

test("the SDK reads a local module only when it is loaded or run, and the CLI checks it at once", async (t) => {
  const m = market(t);
  const manifest = m.module("later", UPPER);
  m.write({
    "modules/later.mjs": "export default () => 'unfinished';",
    "later.json": JSON.stringify(manifest),
  });
  assert.match(m.run("marketplace", "install", "later.json").stderr, /does not match the checksum/);
  await sdk.installSkill(manifest, m.options);
  await assert.rejects(m.call("later"), /does not match the checksum/);
  m.write({ "modules/later.mjs": UPPER });
  assert.deepEqual(await m.call("later", { text: "a" }), { text: "A" });
});

test("the store is found from a subfolder, and either variable moves it", async (t) => {
  const m = market(t);
  await m.install("upper", UPPER);
  assert.deepEqual(ids(await sdk.installedSkills({ ...m.options, cwd: m.path("modules") })), ["upper"]);
  for (const name of ["AGENT_SKILL_MARKETPLACE_STORE_PATH", "AGENT_SKILL_MARKETPLACE_STORE"]) {
    await sdk.installSkill("base64", { ...m.options, env: { ...m.env, [name]: `${name}.json` } });
    assert.deepEqual(ids(JSON.parse(m.read(`${name}.json`)).installed), ["base64"]);
  }
});

test("a damaged store is reported and never overwritten", async (t) => {
  const m = market(t);
  const damage = [
    ['{"version": 1, "installed": [', /installed-skills.json is not valid JSON/],
    ["", /not valid JSON/],
    ['{"version": 2, "installed": []}', /upgrade skillsum/],
    ['{"version": 1, "installed": [{"id": "a"}]}', /installed\/0 must have required property/],
  ];
  for (const [text, pattern] of damage) {
    m.write({ [STORE]: text });
    await assert.rejects(m.install("upper", UPPER), pattern);
    await assert.rejects(sdk.uninstallSkill("a", m.options), pattern);
    await assert.rejects(sdk.listSkills(m.options), pattern);
    await assert.rejects(m.call("word-count", { text: "" }), pattern);
    assert.equal(m.read(STORE), text);
  }
});

test("concurrent installs, in this process and in others, lose nothing", async (t) => {
  const m = market(t);
  const manifests = Array.from({ length: 26 }, (_, at) => m.module(`m${at}`, `export default () => ${at};`));
  const installs = manifests.map(async (manifest, at) => {
    if (at >= 6) return sdk.installSkill(manifest, m.options);
    m.write({ [`${at}.json`]: JSON.stringify(manifest) });
    assert.equal((await m.start("marketplace", "install", `${at}.json`).done).status, 0);
  });
  await Promise.all(installs);
  assert.deepEqual(ids(await sdk.installedSkills(m.options)).sort(), ids(manifests).sort());
});

test("a bad manifest is refused with its fault, and nothing is stored", async (t) => {
  const m = market(t);
  const good = m.module("upper", UPPER);
  const faults = [
    [{ checksum: "abc" }, /checksum must match/],
    [{ permissions: ["root"] }, /permissions\/0 must be "network"/],
    [{ url: "http://127.0.0.1:1/a.js" }, /must be a local file: URL or an HTTPS URL/],
    [{ url: "data:text/javascript,1" }, /must be a local file: URL or an HTTPS URL/],
    [{ url: "https://user:word@127.0.0.1:1/a.js" }, /must not hold a user name/],
    [{ url: `${good.url}.gone` }, /does not exist/],
    [{ id: undefined }, /required property 'id'/],
    [{ checksum: sha256(UPPER.replace("\n", "\r\n")) }, /only its line endings/],
  ];
  for (const [fault, pattern] of faults) {
    await assert.rejects(sdk.installSkill({ ...good, ...fault }, { ...m.options, load: true }), pattern);
  }
  assert.equal(existsSync(m.path(STORE)), false);
});

test("an id gets different code or permissions only when asked", async (t) => {
  const m = market(t);
  const first = await m.install("one", "export default () => 1;");
  await sdk.installSkill(first, m.options);
  await assert.rejects(
    sdk.installSkill({ ...first, permissions: ["shell"] }, m.options),
    /different permissions/,
  );
  const second = m.module("one", "export const run = async () => 2;");
  await assert.rejects(sdk.installSkill(second, m.options), /already installed with different code/);
  await assert.rejects(m.install("base64", UPPER), /already a starter/);
  assert.equal(await m.call("one"), 1);
  await sdk.installSkill(second, { ...m.options, replace: true });
  assert.equal(await m.call("one"), 2);
  assert.deepEqual(await sdk.installedSkills(m.options), [second]);
});

test("the hashed bytes run, whatever happens to the file or the kept copy", async (t) => {
  const m = market(t);
  const { checksum } = await m.install("kept", "export default () => 'hashed';");
  m.write({ "modules/kept.mjs": "export default () => 'swapped';" });
  assert.equal(m.ok("marketplace", "run", "kept"), '"hashed"\n');
  const copy = `.skillsum/store/${checksum.slice(0, 2)}/${checksum.slice(2)}`;
  writeFiles(m.home, { [copy]: "export default () => 'swapped';" });
  assert.match(m.run("marketplace", "run", "kept").stderr, /does not match the checksum/);
});

test("loading checks the code without running it, and shows in the load cache", async (t) => {
  const m = market(t);
  const { checksum } = await m.install("loaded", "throw new Error('ran'); export default () => 1;");
  const loaded = await sdk.loadSkill("loaded", m.options);
  assert.deepEqual([loaded.checksum, loaded.runtime], [checksum, "quickjs"]);
  assert.deepEqual(sdk.loadedSkills().at(-1), loaded);
  assert.equal(await sdk.uninstallSkill("loaded", m.options), true);
  assert.equal(await sdk.uninstallSkill("loaded", m.options), false);
  assert.ok(!ids(sdk.loadedSkills()).includes("loaded"));
  await assert.rejects(m.call("loaded"), { code: "not-found" });
});

test("the starters run without being installed", async (t) => {
  const m = market(t);
  assertValid(
    "marketplace-registry",
    JSON.parse(readFileSync(join(REPO, "dist/marketplace/starters/index.json"))),
  );
  assert.deepEqual(ids(await sdk.listSkills(m.options)), [
    "base64",
    "format-json",
    "timestamp",
    "word-count",
  ]);
  assert.deepEqual(await m.call("word-count", { text: "a 🙂\r\nc\n" }), {
    words: 3,
    characters: 7,
    lines: 2,
  });
  const { text } = await m.call("base64", { text: "héllo 🙂" });
  assert.equal(text, Buffer.from("héllo 🙂").toString("base64"));
  assert.deepEqual(await m.call("base64", { text, mode: "decode" }), { text: "héllo 🙂" });
  const value = { a: [1, {}, [], 'x, "y": {'], b: { c: null } };
  for (const json of [value, JSON.stringify(value, null, 7)]) {
    assert.deepEqual(await m.call("format-json", { json }), { formatted: JSON.stringify(value, null, 2) });
  }
  const exact = '{"b":12345678901234567890,"1":1.0}';
  assert.deepEqual(await m.call("format-json", { json: exact, indent: 0 }), { formatted: exact });
  assert.deepEqual(await m.call("timestamp", { date: 1500 }), {
    iso: "1970-01-01T00:00:01.500Z",
    unix: 1,
    unixMs: 1500,
  });
  assert.ok(Math.abs((await m.call("timestamp")).unixMs - Date.now()) < 60_000);
  await assert.rejects(m.call("word-count", {}), /needs "text"/);
  await assert.rejects(m.call("format-json", { json: "[1]", indent: -1 }), /"indent" must be/);
});

test("a registry is validated, and its URLs are relative to it", async (t) => {
  const m = market(t);
  const index = sample("marketplace-registry-1.json");
  m.userConfig({ marketplace: { registries: [pathToFileURL(index).href] } });
  const [found] = await sdk.listSkills({ ...m.options, query: "SLUG title" });
  assert.equal(found.url, pathToFileURL(sample("modules/slugify.mjs")).href);

  m.write({ "bad.json": '{"version": 1, "skills": [{}]}' });
  const options = { ...m.options, registries: ["bad.json"] };
  await assert.rejects(sdk.listSkills(options), /bad.json is not valid: skills\/0/);
  const warnings = [];
  const listening = { ...options, onWarning: (text) => warnings.push(text) };
  assert.ok(ids(await sdk.listSkills(listening)).includes("slugify"));
  assert.match(warnings.join(), /bad.json is not valid/);
  await assert.rejects(sdk.installSkill("slugify", listening), /bad.json is not valid/);
});

test("an install or uninstall whose store cannot be written is not receipted as done", async (t) => {
  const m = market(t);
  // Small as it is written here, and over the store's limit once indented.
  const padding = JSON.parse(`${"[".repeat(100)}${"0,".repeat(400_000)}0${"]".repeat(100)}`);
  const text = JSON.stringify({
    version: 1,
    installed: [{ ...m.module("big", UPPER), padding }, m.module("old", UPPER)],
  });
  m.write({ [STORE]: text });
  await assert.rejects(m.install("new", UPPER), /would go over the limit/);
  await assert.rejects(sdk.uninstallSkill("old", m.options), /would go over the limit/);
  assert.deepEqual(
    m.receipts().map(({ outcome }) => outcome),
    ["refused"],
  );
  assert.ok(m.read(STORE) === text);
});

test("a call that is already cancelled downloads nothing", async (t) => {
  const m = market(t);
  let connections = 0;
  const port = await listen(
    t,
    createServer().on("connection", () => connections++),
  );
  const manifest = manifestOf("upper", UPPER, `https://127.0.0.1:${port}/upper.mjs`);
  await assert.rejects(
    sdk.installSkill(manifest, { ...m.options, signal: AbortSignal.abort() }),
    /it was cancelled/,
  );
  assert.equal(connections, 0);
});
