import type { HookOptions, HookReport } from "../installer.ts";
import type { Client } from "./request.ts";

export type { Client as HookClient };

export async function installAgentHook(client: Client, options?: HookOptions): Promise<HookReport> {
  return (await import("./install/install.ts")).changeAgentHook(client, "install", options);
}

export async function uninstallAgentHook(client: Client, options?: HookOptions): Promise<HookReport> {
  return (await import("./install/install.ts")).changeAgentHook(client, "uninstall", options);
}
