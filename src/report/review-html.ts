// A review as HTML with no script, no inline style and nothing to fetch.

import type { FileReview, Review, SkillReview } from "../generated/review.ts";
import { type CapabilityGroup, groupsOf } from "./review-capabilities.ts";
import { html, hunksHtml } from "./review-html-diff.ts";
import { REVIEW_CSS } from "./review-style.ts";
import {
  factsOf,
  headlineOf,
  listedFiles,
  placeOf,
  standingOf,
  verdictOf,
  warningsOf,
} from "./review-words.ts";
import { STATUS_TEXT } from "./verify-text.ts";

/** One self-contained file. */
export function reviewPage(review: Review): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>skillsum: ${headlineOf(review)}</title>
<style>
:root { color-scheme: light dark; background: light-dark(#ffffff, #0d1117); }
body { max-width: 90rem; margin: 0 auto; padding: 1.25rem clamp(.6rem, 3vw, 2rem) 3rem; }
h1 { margin: 0; color: light-dark(#545d68, #a4aeba); font: 600 .9rem/2 system-ui, sans-serif; }
${REVIEW_CSS}</style>
<main>
<h1>skillsum review${review.base ? ` against ${html(review.base.slice(0, 12))}` : ""}</h1>
${reviewFragment(review)}
</main>
</html>`;
}

/** One `<div class="review">`, whose headings start at `h2`. */
export function reviewFragment(review: Review): string {
  const { ok, skills, notices, controls, failing } = review;
  const headline = headlineOf(review);
  const parts = [
    `<h2>${headline.charAt(0).toUpperCase()}${headline.slice(1)}</h2>`,
    `<p class="${!ok ? "bad" : review.locked ? "good" : "soft"}">${verdictOf(review)}</p>`,
    skills.length > 1
      ? section("Skills", list(skills.map((skill, at) => overviewItem(skill, at, review))))
      : "",
    section(
      "Lock and settings",
      list(notices.map(({ text, fails }) => item(fails ? "fault" : "warn", "", html(text)))) +
        filesHtml(controls),
    ),
    ...skills.map((skill, at) => skillHtml(skill, at, review)),
    section(
      "Failing, though not changed here",
      list(
        failing.map(({ location, status, reason }) =>
          item("fault", "", `${code(location)} ${html(reason ?? STATUS_TEXT[status])}`),
        ),
      ),
    ),
  ];
  return `<div class="review">\n${parts.filter(Boolean).join("\n")}\n</div>`;
}

const code = (text: string) => `<code>${html(text)}</code>`;
const aside = (text: string) => text && ` <span class="soft">(${code(text)})</span>`;
const groupHtml = ({ lead, values }: CapabilityGroup) => `${lead} ${values.map(code).join(", ")}`;
const list = (items: readonly string[]) => (items.length > 0 ? `<ul>${items.join("\n")}</ul>` : "");
const section = (title: string, body: string) => body && `<section><h3>${title}</h3>${body}</section>`;

function item(tone: "warn" | "fault" | "soft", label: string, body: string): string {
  return `<li class="${tone}">${label && `<b>${label}</b> `}${body}</li>`;
}

function overviewItem(skill: SkillReview, at: number, review: Review): string {
  const label = `<a href="#review-skill-${at}">${html(skill.name)}</a>`;
  const added = groupsOf(skill.capabilities.added).map(groupHtml).join("; ");
  return added ? item("warn", label, `<b>New</b> ${added}`) : item("soft", label, standingOf(skill, review));
}

function skillHtml(skill: SkillReview, at: number, review: Review): string {
  const { name, ok, locations, capabilities, findings } = skill;
  const items = [
    ...groupsOf(capabilities.added).map((it) => item("warn", "New", groupHtml(it) + aside(it.place))),
    ...groupsOf(capabilities.dropped).map((it) => item("soft", "Dropped", groupHtml(it))),
    ...findings.map((it) =>
      item(
        it.severity === "error" ? "fault" : "warn",
        `New ${it.severity}`,
        html(it.message) + aside(`${placeOf(it)} ${it.rule}`),
      ),
    ),
    ...warningsOf(skill).map((text) => item("warn", "Note", html(text))),
  ];
  return `<section id="review-skill-${at}">
<h3>${ok ? "" : '<span class="bad">✗</span> '}<bdi>${html(name)}</bdi> <small>${standingOf(skill, review)}</small></h3>
<p class="soft">${locations.map(code).join(", ")}</p>
${list(items)}${filesHtml(skill.files)}
</section>`;
}

function filesHtml(files: readonly FileReview[]): string {
  const { listed, rest } = listedFiles(files);
  const rows = listed.map((file) => {
    const label = `${code(file.path)} <span class="soft">${html([file.kind, ...factsOf(file)].join(", "))}</span>`;
    if (!file.hunks?.length) return `<p class="file">${label}</p>`;
    return `<details class="file"${file.after ? " open" : ""}><summary>${label}</summary>${hunksHtml(file)}</details>`;
  });
  return [...rows, ...(rest ? [`<p class="file">${rest}</p>`] : [])].join("\n");
}
