import { orError, SkillsumError } from "../../artifacts/errors.ts";
import { groupBy } from "../../artifacts/group.ts";
import type { DoctorReport } from "../../generated/doctor.ts";
import { git } from "../../git/repository.ts";
import { isThere } from "../agents.ts";
import { type CatalogOptions, lookAtCatalog } from "../catalog.ts";
import { droppedOf, invalidOf } from "../listed.ts";
import type { Section } from "./section.ts";

export async function runDoctor(
  topics: readonly Section[],
  options: CatalogOptions = {},
): Promise<DoctorReport> {
  const { look, catalog } = await lookAtCatalog(options);
  const { rows } = catalog;

  const sections: DoctorReport["sections"] = [];
  for (const topic of topics) {
    const { id, title } = topic;
    const notes = await orError(async () => topic.notes({ look, catalog }));
    sections.push({
      id,
      title,
      notes:
        notes instanceof SkillsumError ? [{ level: "action", subject: id, message: notes.message }] : notes,
    });
  }

  const byRoot = groupBy(rows, ({ root }) => [root]);
  return {
    schema: "skillsum-doctor-1",
    ok: sections.every(({ notes }) => notes.every(({ level }) => level !== "action")),
    git: typeof (await orError(() => git({ root: look.machine.cwd }, ["version"]))) === "string",
    roots: catalog.roots.map((root) => ({
      label: root.label,
      path: root.path,
      exists: isThere(look.disk, root.path),
      count: byRoot.get(root)?.length ?? 0,
    })),
    renamed: rows.flatMap(({ name, renamed, path }) =>
      renamed ? { name, from: renamed.from, path, reason: renamed.reason } : [],
    ),
    repaired: rows.flatMap(({ name, path, repairs }) =>
      repairs.length > 0 ? { name, path, warnings: [...repairs] } : [],
    ),
    invalid: invalidOf(catalog),
    dropped: droppedOf(catalog),
    complete: catalog.complete,
    sections,
  };
}
