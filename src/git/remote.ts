// Git commands that write a cache repository or reach a remote.
import { devNull } from "node:os";
import type { Repository } from "./repository.ts";
import { runGit } from "./run.ts";

export interface Transport {
  /** The user's environment, which holds their credentials, proxies and SSH settings. */
  readonly env: Readonly<Record<string, string | undefined>>;
  /** Whether Git and SSH may ask for a password on the terminal. */
  readonly interactive?: boolean | undefined;
  readonly progress?: ((stage: string, percent: number) => void) | undefined;
  readonly signal?: AbortSignal | undefined;
}

/** How long Git may stay silent. */
export const SILENCE_MS = 120_000;

/** The GIT_* variables that are about reaching a remote. The rest describe some other repository. */
const FOR_REMOTES =
  /^GIT_(?:ASKPASS|SSH\w*|SSL_\w+|PROXY_\w+|HTTP_\w+|ALLOW_PROTOCOL|EXEC_PATH|TERMINAL_PROMPT|CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_\d+|VALUE_\d+))$/i;

const CONFIG = [
  `core.hooksPath=${devNull}`,
  "gc.auto=0",
  "maintenance.auto=false",
  "fetch.writeCommitGraph=false",
  // One pack, rather than a file for each object.
  "fetch.unpackLimit=1",
];

function environment({ root }: Repository, { env, interactive }: Transport) {
  const kept = Object.entries(env).filter(
    ([name, value]) => value !== undefined && (!/^GIT_/i.test(name) || FOR_REMOTES.test(name)),
  );
  return {
    ...Object.fromEntries(kept),
    // Named outright, so that a damaged cache never lets Git find a repository above it.
    GIT_DIR: `${root}/.git`,
    // A local source that is a partial clone would otherwise run what its own config names.
    GIT_NO_LAZY_FETCH: "1",
    ...(!interactive && {
      GIT_TERMINAL_PROMPT: "0",
      GCM_INTERACTIVE: "never",
      SSH_ASKPASS: env.SSH_ASKPASS ?? "false",
      SSH_ASKPASS_REQUIRE: "force",
    }),
  };
}

export function gitWithTransport(
  repository: Repository,
  args: readonly string[],
  transport: Transport,
): Promise<string> {
  const env = environment(repository, transport);
  const { progress, signal } = transport;
  return runGit(args, {
    cwd: repository.root,
    env,
    maxOutput: 64 * 1024 ** 2,
    allowEnvironment: Object.keys(env),
    config: CONFIG,
    // Only CONFIG and the user's own GIT_CONFIG_KEY_n set anything.
    allowConfig: ["*"],
    silenceMs: SILENCE_MS,
    signal,
    progress,
  });
}
