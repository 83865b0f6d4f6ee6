import { sha256 } from "#sha256";
import type { CheckedFile } from "../generated/check.ts";
import { capabilitiesOf } from "./capabilities.ts";
import type { Surroundings } from "./input.ts";
import { localCheck, resourcesOf } from "./local-check.ts";
import { placed } from "./result.ts";
import type { Subject } from "./subject.ts";

interface DetailOptions extends Surroundings {
  /** What paths in the result start with. */
  readonly folder: string;
  /** The name that a lenient parse falls back on. */
  readonly fallbackName: string;
  readonly requirePinnedSources?: boolean | undefined;
}

/** The rest of a skill's result: facts, none of which bears on its status. */
export function detailsOf(subject: Subject, options: DetailOptions): Partial<CheckedFile> {
  const { folder, fallbackName, references } = options;
  const { main, files, hidden } = subject;
  const own = capabilitiesOf(subject);
  const capabilities = placed(own, folder);
  const content = files.find((file) => file.path === main?.file.path)?.content;
  if (!main || !content) return { capabilities };
  const report = localCheck(main, { bytes: content.length, fallbackName }, hidden, own);
  const unpinned = report.surface.externalSources.filter(({ pinned }) => !pinned);
  return {
    capabilities,
    sha256: sha256(content),
    report,
    ...(references && { resources: resourcesOf(references.get(main.file.path) ?? []) }),
    ...(options.requirePinnedSources && { unpinnedSources: unpinned.map(({ host }) => host) }),
  };
}
