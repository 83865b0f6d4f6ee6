import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { createSearch, searchOnce } from "../../src/catalog/search.ts";
import { runs } from "./arbitraries.ts";

/** Inflections, the stemmer's exceptions, other scripts, and letters that only normalising makes plain. */
const WORDS =
  `deploy deploying deployment depoly dep yaml yelling skies sky dying die ies eed the use using 3d 2024
  résumé resume Straße İstanbul ıs ﬁle file ＰＤＦ pdf 𝐘𝐚𝐦𝐥 𝐏𝐃𝐅 pdf™ ℍtml html Ⅷ viii ① Привет приветы ΟΔΟΣ οδοσ
  表計算 計算 データ 한국어 ไทย مرحبا שלום हिन्दी 𠮷 𐐀𐐨 😀`.split(/\s+/);
const GAPS = [" ", " ", "-", "_", "", "'", "—", "…", "→", "\n", "]", "\\", "^", "\u00a0", "\ud800"];

const word = fc.oneof(
  { weight: 6, arbitrary: fc.constantFrom(...WORDS) },
  { weight: 2, arbitrary: fc.stringMatching(/^[deisy]{1,9}$/) },
  { weight: 1, arbitrary: fc.string({ unit: "binary", maxLength: 3 }) },
);
const text = (minLength) =>
  fc
    .array(fc.tuple(word, fc.constantFrom(...GAPS)), { minLength, maxLength: 4 })
    .map((it) => it.flat().join(""));
const skill = fc.record({
  name: text(1),
  description: text(0),
  opening: text(0),
  root: fc.record({
    prefix: word,
    origin: fc.constantFrom({ kind: "agent" }, { kind: "claude-plugins", installed: false }),
  }),
});
const query = text(1).filter((it) => it.trim() !== "");

test("one query is ranked as an index of every word ranks it, in any script", () => {
  const places = (found, skills) => found.map((it) => skills.indexOf(it));
  const property = fc.property(fc.array(skill, { maxLength: 12, size: "max" }), query, (skills, asked) => {
    assert.deepEqual(places(searchOnce(skills, asked), skills), places(createSearch(skills)(asked), skills));
  });
  fc.assert(property, runs(1500));
});

test("styled letters match the plain word, in a skill or in a query", () => {
  const root = { prefix: "own", origin: { kind: "agent" } };
  const skills = ["Reads PDF.", "Reads 𝐏𝐃𝐅."].map((description, at) => ({
    name: `skill-${at}`,
    description,
    opening: "",
    root,
  }));
  for (const asked of ["pdf", "𝐏𝐃𝐅"]) assert.equal(searchOnce(skills, asked).length, 2, asked);
});
