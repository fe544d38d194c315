import { expect, test } from "bun:test";
import { join } from "node:path";

const ROOT = join(import.meta.dir, "../..");

/** Split as the binary is, since a file that the hook never uses can still share a chunk with one that it does. */
async function bundle() {
  const options = {
    entrypoints: [join(ROOT, "cmd/secops.ts")],
    target: "bun",
    splitting: true,
    minChunkSize: 40000,
    metafile: true,
  };
  const { metafile, outputs } = await Bun.build(options);
  const chunks = Object.entries(metafile.outputs);
  const transpiler = new Bun.Transpiler();

  return async (...entries) => {
    const loaded = new Set(entries.map((entry) => chunks.find(([, { entryPoint }]) => entryPoint?.endsWith(entry))[0]));
    const builtIns = new Set();
    for (const name of loaded) {
      const code = await outputs.find(({ path }) => path === name).text();
      for (const { kind, path } of transpiler.scanImports(code.replace(/^#!.*/, ""))) {
        if (kind === "import-statement") (path.startsWith(".") ? loaded : builtIns).add(path.replace("node:", ""));
      }
    }
    const files = [...loaded].flatMap((name) =>
      Object.entries(metafile.outputs[name].inputs).flatMap(([file, { bytesInOutput }]) => (bytesInOutput ? file : [])),
    );
    return { files, builtIns: [...builtIns].sort() };
  };
}

const loadedBy = await bundle();

test("the entry point loads nothing before it has looked at the command line", async () => {
  const { files, builtIns } = await loadedBy("cmd/secops.ts");
  expect(files.filter((file) => !file.endsWith("package.json"))).toEqual([expect.stringContaining("cmd/secops.ts")]);
  expect(builtIns).toEqual([]);
});

test("the hook loads the analyser, the engine and the shell parser, and nothing that is slow to start", async () => {
  const { files, builtIns } = await loadedBy("src/interfaces/cli/hook.ts", "claude-code/hook-protocol.ts");
  const allowed = [
    /node_modules\/unbash\//,
    /src\/(?:base|runtimes|detection\/(?:analyser|engine))\//,
    /src\/contracts\//,
    /src\/guard\/(?!install\/|policy-export\/|openclaw-plugin\/)/,
    /src\/interfaces\/cli\/(?:hook\.ts|terminal\/)/,
    // So small that the bundler merges it into a shared chunk. It imports nothing.
    /src\/interfaces\/cli\/stop-signal\.ts/,
  ];
  expect(files).toContainEqual(expect.stringContaining("src/guard/judge.ts"));
  expect(files.filter((file) => !allowed.some((pattern) => pattern.test(file)))).toEqual([]);
  expect(builtIns).toEqual(["fs", "os", "path"]);
});
