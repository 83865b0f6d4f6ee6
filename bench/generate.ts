// A seeded project whose skills have the sizes of public ones.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Per skill, in a census of 1,225 public skills: the 0th, 50th, 90th, 99th and 100th percentiles. */
const PERCENTILES = [0, 0.5, 0.9, 0.99, 1];
const FILES = [1, 3, 11, 42, 237];
const BYTES = [1_000, 19_000, 119_000, 430_000, 3_000_000];
const SKILL_FILE_BYTES = [1_000, 8_000, 20_000, 90_000, 294_000];

const WORDS = `table chart invoice deploy cluster review schema query image audio report budget parser cache
branch release model dataset browser ticket calendar contract network storage metric alert layout token
convert validate summarise migrate inspect render publish compare extract schedule the a with from when each`.split(
  /\s+/,
);

export const TASK = "convert the invoice table and publish a report";

/** Mulberry32. */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

function atPercentile(values: readonly number[], rank: number): number {
  const upper = Math.max(
    PERCENTILES.findIndex((percentile) => percentile >= rank),
    1,
  );
  const [from = 0, to = 1] = PERCENTILES.slice(upper - 1);
  const [low = 1, high = 1] = values.slice(upper - 1);
  return Math.round(low * (high / low) ** ((rank - from) / (to - from)));
}

export function skillName(index: number): string {
  return `${WORDS[index % 28]}-${index}`;
}

/** Writes `amount` skills into `folder`. The first is of median size. */
export function generateSkills(folder: string, amount: number, seed = 1): void {
  const random = seededRandom(seed);
  const sentence = (length: number) =>
    Array.from({ length }, () => WORDS[Math.floor(random() * WORDS.length)]).join(" ");
  const lines = Array.from({ length: 2000 }, () => `${sentence(12)}.\n`);
  const prose = (bytes: number) => {
    let text = "";
    while (text.length < bytes) text += lines[Math.floor(random() * lines.length)];
    return text;
  };

  for (let index = 0; index < amount; index++) {
    // Golden-ratio steps spread any number of skills evenly over the percentiles.
    const rank = (0.5 + index * 0.6180339887) % 1;
    const name = skillName(index);
    const write = (path: string, text: string) => {
      mkdirSync(dirname(join(folder, name, path)), { recursive: true });
      writeFileSync(join(folder, name, path), text);
    };
    const skillBytes = atPercentile(SKILL_FILE_BYTES, rank);
    write(
      "SKILL.md",
      `---\nname: ${name}\ndescription: ${sentence(30)}.\n---\n\n# ${name}\n\n${prose(skillBytes)}`,
    );
    const others = atPercentile(FILES, rank) - 1;
    for (let file = 0; file < others; file++) {
      const path = file % 3 === 1 ? `scripts/step_${file}.py` : `references/topic-${file}.md`;
      write(path, prose((atPercentile(BYTES, rank) - skillBytes) / others));
    }
  }
}
