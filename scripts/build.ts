// Bundles the product and its libraries into dist/, so that the package installs with no dependencies.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { build, transform } from "esbuild";
import { writeBins } from "./bins.ts";
import { writeDeclarations } from "./declarations.ts";
import { writeLicences } from "./licences.ts";
import { noDebugLog, slimGrayMatter, steadyYamlState } from "./plugins.ts";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));

/** `exports` names each library's source through its types: dist/types/src/x.d.ts is src/x.ts. */
const libraries = Object.values<string | { types: string; default: string }>(manifest.exports)
  .filter((target) => typeof target !== "string")
  .map(({ types, default: file }) => ({
    in: types.replace(/^\.\/dist\/types\/(.*)\.d\.ts$/, "$1.ts"),
    out: basename(file, ".js"),
  }));
const bins = Object.keys(manifest.bin).map((name) => ({ in: `cli/bin/${name}.ts`, out: name }));
const peers = Object.keys(manifest.peerDependencies ?? {});

rmSync("dist", { recursive: true, force: true });

const { outputFiles, metafile } = await build({
  entryPoints: [...libraries, ...bins],
  outdir: "dist/lib",
  outExtension: { ".js": ".cjs" },
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  external: peers,
  plugins: [slimGrayMatter, steadyYamlState, noDebugLog],
  legalComments: "none",
  metafile: true,
  write: false,
});

/** Chunks only meet each other, so they can do without the copy of all exports that esbuild makes at each side. */
function withoutInterop(code: string): string {
  return code
    .replace("module.exports=__toCommonJS(stdin_exports)", "module.exports=stdin_exports")
    .replace(/__toESM\((require\("\.\/[^"]+"\))\)/g, "$1");
}

/** esbuild would make a getter of each export. Only a library's can change, so the rest become plain properties. */
function withPlainExports(path: string, code: string): string {
  const inputs = Object.keys(metafile.outputs[`dist/lib/${basename(path)}`]?.inputs ?? {});
  if (inputs.some((input) => input.includes("node_modules"))) return code;
  return code.replace(
    /(?<=\n)export \{([^}]*)\};\n$/,
    (_, names: string) => `module.exports = {${names.replace(/(\S+) as (\w+)/g, "$2: $1")}};\n`,
  );
}

// Node starts CommonJS several milliseconds sooner than ES modules, but esbuild splits only ES modules.
await Promise.all(
  outputFiles.map(async ({ path, text }) => {
    const { code } = await transform(withPlainExports(path, text), {
      format: "cjs",
      platform: "node",
      target: "node20.19",
      supported: { "dynamic-import": false },
      define: { "import.meta.dirname": "__dirname" },
      minifySyntax: true,
      minifyWhitespace: true,
    });
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, withoutInterop(code));
  }),
);

for (const { out } of libraries) {
  const names = metafile.outputs[`dist/lib/${out}.cjs`]?.exports ?? [];
  const bindings = names.map((name) => (name === "default" ? "default: main" : name));
  writeFileSync(
    `dist/${out}.js`,
    `import library from "./lib/${out}.cjs";
const { ${bindings.join(", ")} } = library;
export { ${names.map((name) => (name === "default" ? "main as default" : name)).join(", ")} };
`,
  );
}

await writeBins(Object.keys(manifest.bin), metafile);

// Each file in scripts/assets builds something that is not a Node bundle, and lists the inputs it bundled.
const inputs = Object.keys(metafile.inputs);
for (const file of existsSync("scripts/assets") ? readdirSync("scripts/assets") : []) {
  const step: { default(): Promise<string[]> } = await import(`./assets/${file}`);
  inputs.push(...(await step.default()));
}
writeLicences(inputs, "dist/THIRD-PARTY-LICENSES.txt");

const declarations = libraries.map((library) => library.in.replace(/\.ts$/, ".d.ts"));
writeDeclarations("dist/types", declarations, peers);
