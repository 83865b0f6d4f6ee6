// The ways to reach skillsum other than as a process, and a server for it to reach.
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Client } from "@modelcontextprotocol/client";
import { BENCH } from "./measure.ts";

export type Library = typeof import("../src/index.ts");

/** The library as users import it. */
export function builtLibrary(): Promise<Library> {
  return import(pathToFileURL(join(BENCH, "../dist/index.js")).href);
}

/** Answers each request on loopback with the JSON that `reply` gives. */
export async function serve(reply: (request: IncomingMessage) => string) {
  const server = createServer((request, response) =>
    request
      .resume()
      .on("end", () => response.setHeader("content-type", "application/json").end(reply(request))),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const address = server.address();
  return {
    url: `http://127.0.0.1:${typeof address === "object" && address?.port}`,
    close: () => server.close(),
  };
}

export async function callTool(client: Client, name: string, input: Record<string, unknown>): Promise<void> {
  const result = await client.callTool({ name, arguments: input });
  if (result.isError) throw new Error(JSON.stringify(result.content));
}
