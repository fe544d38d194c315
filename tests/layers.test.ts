import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const ROOT = join(import.meta.dir, "..");

/** These use web-standard APIs only, so that they also run in workerd and inside an agent's runtime. */
const PURE = [
  "contracts",
  "redact",
  "outbound",
  "effects",
  "detect",
  "ontology",
  "control",
  "api",
  "edge",
  "dashboard",
];

/** A folder of `src/` imports only those before it. */
const LAYERS = [
  ...PURE,
  "bundle",
  "config",
  "audit",
  "telemetry",
  "rules",
  "findings",
  "evaluation",
  "research",
  "actions",
  "model",
  "projection",
  "integrations",
  "pipeline",
  "runner",
  "server",
  "ops",
  "demo",
  "terminal",
];

interface Import {
  file: string;
  /** A path from the repository's root, or the name of a package. */
  target: string;
}

function sourcesIn(folders: string): string[] {
  return [...new Bun.Glob(`{${folders}}/**/*.{ts,tsx}`).scanSync(ROOT)].sort();
}

/** Read from the text, since the transpiler's own list leaves out imports of types. */
const SPECIFIER = /^(?:import |(?:import|export|\}) [^"\n]*?\bfrom |\} from )"([^"]+)"|\bimport\("([^"]+)"\)/gm;

function importsOf(file: string): Import[] {
  return [...readFileSync(join(ROOT, file), "utf8").matchAll(SPECIFIER)].map((match) => {
    const specifier = match[1] ?? match[2] ?? "";
    return { file, target: specifier.startsWith(".") ? join(dirname(file), specifier) : specifier };
  });
}

function layerOf(path: string): string {
  return /^src\/([^/]+)\//.exec(path)?.[1] ?? "";
}

const sources = sourcesIn("src,db,cmd,bench");
const imports = sources.flatMap(importsOf);
const crossings = imports.filter(({ file, target }) => layerOf(target) && layerOf(target) !== layerOf(file));

test("every folder of src has a place in the order, and a mod.ts", () => {
  const folders = [...new Set(sources.map(layerOf))].filter(Boolean);
  expect(folders.filter((folder) => !LAYERS.includes(folder))).toEqual([]);
  expect(folders.filter((folder) => !existsSync(join(ROOT, "src", folder, "mod.ts")))).toEqual([]);
});

test("a folder imports only those before it", () => {
  expect(crossings).toContainEqual({ file: "src/evaluation/script.ts", target: "src/contracts/mod.ts" });
  const backwards = crossings.filter(
    ({ file, target }) => layerOf(file) && LAYERS.indexOf(layerOf(target)) > LAYERS.indexOf(layerOf(file)),
  );
  expect(backwards).toEqual([]);
});

test("a folder is imported only through its mod.ts", () => {
  // The page takes single files of the contracts, since their mod.ts would bring TypeBox into the browser.
  const isSpared = ({ file, target }: Import): boolean =>
    (file.startsWith("src/dashboard/page/") && layerOf(target) === "contracts") ||
    // The guard is bundled for Node, which cannot load the SQLite readers that the telemetry's mod.ts brings.
    (file.startsWith("src/integrations/guard/") && target === "src/telemetry/portable.ts") ||
    // The daemon's second thread must not load the server.
    (file === "cmd/secops.ts" && target === "src/ops/daemon/worker.ts") ||
    // The hook starts before every tool call, and the bench runs under Node: both leave the other integrations unloaded.
    ((file === "cmd/guard.ts" || file === "bench/guard-calls.ts") && target.startsWith("src/integrations/guard/"));
  const direct = crossings.filter(({ target }) => target !== `src/${layerOf(target)}/mod.ts`);
  expect(direct.filter((found) => !isSpared(found))).toEqual([]);
});

test("db imports only pure folders, and neither it nor src imports a tool", () => {
  expect(crossings.filter(({ file, target }) => file.startsWith("db/") && !PURE.includes(layerOf(target)))).toEqual([]);
  expect(imports.filter(({ file, target }) => /^(src|db)\//.test(file) && /^(cmd|bench|tests)\//.test(target))).toEqual(
    [],
  );
});

test("a pure folder uses nothing of Bun or Node", () => {
  const isPure = (file: string): boolean => PURE.includes(layerOf(file));
  expect(imports.filter(({ file, target }) => isPure(file) && /^(?:node:|bun$|bun:|db\/)/.test(target))).toEqual([]);

  // Replacing the globals finds their real uses, and not a mention in a string or a comment.
  const define = { Bun: "HOST_GLOBAL", process: "HOST_GLOBAL", Buffer: "HOST_GLOBAL" };
  const transpiler = new Bun.Transpiler({ loader: "ts", define, deadCodeElimination: false });
  const usesHost = (source: string, file = ""): boolean =>
    transpiler.transformSync(source, file.endsWith(".tsx") ? "tsx" : "ts").includes("HOST_GLOBAL");
  expect(usesHost("export const home = Bun.env.HOME;")).toBe(true);
  expect(sources.filter((file) => isPure(file) && usesHost(readFileSync(join(ROOT, file), "utf8"), file))).toEqual([]);
});
