import type { Layer } from "../config/layers.ts";
import type { Project } from "../config/project.ts";
import { discoverProject } from "../discover/project.ts";
import { listIgnored } from "../git/ignored.ts";
import { isWithin, relativeTo } from "../tree/paths.ts";
import type { Tree } from "../tree/tree.ts";
import { exclusionsOf } from "./discovery.ts";
import { withMisnamed } from "./misnamed.ts";
import { isInSkill } from "./severities.ts";

/** The skills that the project's lock would cover. */
export async function projectTargets(tree: Tree, { root, repository }: Project, layers: readonly Layer[]) {
  const ignored = repository && (await listIgnored(repository));
  const isExcluded = await exclusionsOf(layers, root);
  const rules = { layers: layers.filter((layer) => !isInSkill(layer)), ignored, outsideGit: !repository };
  return withMisnamed(
    tree,
    (watched) => discoverProject(watched, root, rules),
    (path) =>
      !isWithin(path, root) || ignored?.has(path) || isExcluded(path) ? undefined : relativeTo(path, root),
  );
}
