// An inventory for other tools: a CycloneDX 1.6 bill of materials, or events for a collector.
import type { Inventory, InventoryItem } from "../generated/inventory.ts";
import { VERSION } from "../generated/version.ts";
import type { LogEvent } from "../receipts/event.ts";

export function cycloneDx({ id, taken_at, machine, user, project, repository, errors, items }: Inventory) {
  return {
    $schema: "http://cyclonedx.org/schema/bom-1.6.schema.json",
    bomFormat: "CycloneDX",
    specVersion: "1.6",
    serialNumber: `urn:uuid:${id}`,
    version: 1,
    metadata: {
      timestamp: taken_at,
      tools: { components: [{ type: "application", name: "skillsum", version: VERSION }] },
      component: project
        ? { type: "application", name: repository ?? project }
        : { type: "device", name: machine },
      properties: propertiesOf({ machine, user, project, repository, error: errors }),
    },
    // A bill of materials says what is there, which an entry without a skill is not.
    components: items.filter(({ status }) => status !== "missing").map(componentOf),
    compositions: [{ aggregate: errors.length === 0 ? "complete" : "incomplete" }],
  };
}

function componentOf({ name, version, bundle_sha256, ...fields }: InventoryItem) {
  const { kind, scope, location, source = "", source_commit } = fields;
  const url = /^(?:https?|ssh|git):\/\//.test(source) && URL.canParse(source) ? asUri(source) : undefined;
  return {
    type: "library",
    "bom-ref": `${scope}:${location}`,
    name,
    version: version ?? source_commit,
    hashes: bundle_sha256 ? [{ alg: "SHA-256", content: bundle_sha256 }] : undefined,
    externalReferences: url && [{ type: kind === "module" ? "distribution" : "vcs", url }],
    properties: propertiesOf(fields),
  };
}

/** URL leaves some characters raw that RFC 3986 does not allow. */
function asUri(text: string): string {
  return new URL(text).href.replace(/[|^`{}\\]|%(?![0-9a-f]{2})/gi, encodeURIComponent);
}

function propertiesOf(fields: LogEvent["fields"]) {
  return Object.entries(fields).flatMap(([key, values]) =>
    [values ?? []].flat().map((value) => ({ name: `skillsum:${key}`, value: String(value) })),
  );
}

/** One event for each item, then one for the whole, which tells a machine with no skills from a silent one. */
export function inventoryEvents({
  id,
  taken_at,
  items,
  complete,
  errors,
  schema: _,
  ...identity
}: Inventory): LogEvent[] {
  const shared = { time: taken_at, machine: identity.machine };
  const about = { inventory_id: id, ...identity };
  return [
    ...items.map((item, at) => ({
      ...shared,
      name: "skillsum.inventory.item",
      id: `${id}/${at}`,
      warning: !["pinned", "unmanaged", "installed"].includes(item.status),
      body: item.status,
      fields: { ...about, ...item },
    })),
    {
      ...shared,
      name: "skillsum.inventory",
      id,
      warning: !complete,
      body: complete ? "complete" : "incomplete",
      fields: { ...about, items: items.length, complete, errors },
    },
  ];
}
