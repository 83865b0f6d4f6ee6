// dsh serves a package's card only for a row that names the package itself, so the API's root is the plugin too.

/** As much of a cordis context as mounting takes, so that the API's types need no dsh package. */
interface PluginHost {
  plugin(plugin: object, config: unknown): PromiseLike<unknown>;
}

/** Mounts the DeepSeek Harness plugin. The harness calls it, and only then are its packages loaded. */
export async function apply(host: PluginHost, config: unknown = {}): Promise<void> {
  await host.plugin((await import("./plugin.ts")).plugin, config);
}
