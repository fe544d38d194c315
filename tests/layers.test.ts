import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const ROOT = join(import.meta.dir, "..");

/** A folder imports only those before it. */
const LAYERS = [
  "src/base",
  "src/contracts",
  "db",
  "src/client",
  "src/audit",
  "src/warnings",
  "src/detection",
  "src/runtimes",
  "src/ontology",
  "src/findings",
  "src/supply-chain",
  "src/response",
  "src/guard",
  "src/projection",
  "src/delivery",
  "src/scan",
  "src/fleet",
  "src/app",
  "src/interfaces",
  "cmd",
  "bench",
];

/** These use web-standard APIs only, so that they also run in workerd, a browser or an agent's runtime. */
const PURE = [
  "src/base",
  "src/base/http",
  "src/base/ids",
  "src/base/redact",
  "src/base/schema",
  "src/base/validate",
  "src/contracts",
  "src/client",
  "src/audit/access-log",
  "src/detection/analyser",
  "src/detection/analyser/configured",
  "src/detection/engine",
  "src/ontology",
  "src/delivery/webhook",
  "src/fleet/control",
  "src/interfaces/http",
  "src/interfaces/edge",
  "src/interfaces/dashboard",
];

const PAGE = "src/interfaces/dashboard/page/";

/** Read from the text, since the transpiler's own list leaves out imports of types. */
const SPECIFIER = /^(?:import |(?:import|export|\}) [^"\n]*?\bfrom |\} from )"([^"]+)"|\bimport\("([^"]+)"\)/gm;

function read(file) {
  return readFileSync(join(ROOT, file), "utf8");
}

/** Each target is a path from the repository's root, or the name of a package. */
function importsOf(file) {
  return [...read(file).matchAll(SPECIFIER)].map((match) => {
    const specifier = match[1] ?? match[2];
    return { file, target: specifier.startsWith(".") ? join(dirname(file), specifier) : specifier };
  });
}

function layerOf(path) {
  return LAYERS.findIndex((layer) => path.startsWith(`${layer}/`));
}

/** The nearest folder that has a mod.ts. */
function moduleOf(path) {
  const folder = dirname(path);
  return folder === "." || existsSync(join(ROOT, folder, "mod.ts")) ? folder : moduleOf(folder);
}

/** The files of one cycle, or none. */
function findCycle(edges) {
  const targets = Map.groupBy(edges, ({ file }) => file);
  const finished = new Set();
  function visit(file, path) {
    if (path.includes(file)) return path.slice(path.indexOf(file));
    if (finished.has(file)) return undefined;
    for (const { target } of targets.get(file) ?? []) {
      const cycle = visit(target, [...path, file]);
      if (cycle) return cycle;
    }
    finished.add(file);
    return undefined;
  }
  return [...targets.keys()].map((file) => visit(file, [])).find(Boolean) ?? [];
}

const sources = [...new Bun.Glob("{src,db,cmd,bench}/**/*.{ts,tsx}").scanSync(ROOT)].sort();
const imports = sources.flatMap(importsOf);

test("every folder of src has a place in the order, and a mod.ts that says what it is for", () => {
  const folders = readdirSync(join(ROOT, "src")).map((name) => `src/${name}`);
  expect(folders.sort()).toEqual(LAYERS.filter((layer) => layer.startsWith("src/")).sort());
  const faces = [...folders.map((folder) => `${folder}/mod.ts`), ...sources.filter((file) => file.endsWith("/mod.ts"))];
  expect(faces.filter((file) => !read(file).startsWith("/**"))).toEqual([]);
});

test("a folder imports only those before it", () => {
  expect(imports).toContainEqual({ file: "src/findings/finding.ts", target: "src/contracts/mod.ts" });
  expect(imports.filter(({ file, target }) => layerOf(target) > layerOf(file))).toEqual([]);
  expect(
    imports.filter(({ file, target }) => /^(src|db|cmd)\//.test(file) && /^(tests|scripts)\//.test(target)),
  ).toEqual([]);
});

test("no files import each other in a cycle, even for types", () => {
  const ring = ["ab", "bc", "ca"].map(([file, target]) => ({ file, target }));
  expect(findCycle(ring)).toEqual(["a", "b", "c"]);
  expect(findCycle(imports)).toEqual([]);
});

test("a module is imported from outside only through its mod.ts", () => {
  const isException = ({ file, target }) =>
    // The page takes single files, since a mod.ts would bring TypeBox or the store into the browser.
    file.startsWith(PAGE) ||
    file === "src/findings/guard-decision.ts" ||
    file === "src/findings/session-title.ts" ||
    // The guard is bundled for Node, which cannot load the SQLite readers that the runtimes' mod.ts brings.
    (file.startsWith("src/guard/") && target === "src/runtimes/guard-exports.ts") ||
    // Every command that opens the store loads this, and most need no reader.
    (file === "src/app/redact-stored/files.ts" && target === "src/runtimes/guard-exports.ts") ||
    (file === "src/guard/openclaw-plugin/hooks.ts" && target === "src/guard/hook/settings-files.ts") ||
    // A command loads its own use cases and views, and no others.
    ["src/app", "src/interfaces/cli"].includes(moduleOf(target)) ||
    // The entries of the daemon's and the intake's threads.
    (file === "cmd/secops.ts" && /^src\/app\/(?:daemon|intake)\/worker\.ts$/.test(target));
  const direct = imports.filter(
    ({ file, target }) =>
      target.startsWith("src/") && !target.endsWith("/mod.ts") && !file.startsWith(`${moduleOf(target)}/`),
  );
  expect(direct.filter((found) => !isException(found))).toEqual([]);
});

test("a pure module uses nothing of Bun or Node, and imports only pure ones", () => {
  expect(PURE.filter((folder) => !existsSync(join(ROOT, folder, "mod.ts")))).toEqual([]);
  const isPure = (file) => PURE.includes(moduleOf(file));
  const isHost = (target) => /^(?:node:|bun$|bun:)/.test(target) || (/^(?:src|db)\//.test(target) && !isPure(target));
  // The page's own tsconfig.json knows neither Bun nor Node, so the type checker holds what it imports to this.
  expect(imports.filter(({ file, target }) => isPure(file) && !file.startsWith(PAGE) && isHost(target))).toEqual([]);

  // Replacing the globals finds their real uses, and not a mention in a string or a comment.
  const define = { Bun: "HOST_GLOBAL", process: "HOST_GLOBAL", Buffer: "HOST_GLOBAL" };
  const transpiler = new Bun.Transpiler({ loader: "ts", define, deadCodeElimination: false });
  const usesHost = (source, file = "") =>
    transpiler.transformSync(source, file.endsWith(".tsx") ? "tsx" : "ts").includes("HOST_GLOBAL");
  expect(usesHost("export const home = Bun.env.HOME;")).toBe(true);
  expect(sources.filter((file) => isPure(file) && usesHost(read(file), file))).toEqual([]);
});

test("the contracts export no functions", async () => {
  const exported = Object.entries(await import("../src/contracts/mod.ts"));
  expect(exported.length).toBeGreaterThan(50);
  expect(exported.filter(([, value]) => typeof value === "function").map(([name]) => name)).toEqual([]);
});
