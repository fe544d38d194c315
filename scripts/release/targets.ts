import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const ROOT = join(import.meta.dir, "../..");
export const TARGETS = ["linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64"];
export const HOST = `${process.platform}-${process.arch}`;

/** Parses the `--target` values, which may be comma-separated lists. The default is this machine's platform. */
export function chooseTargets(words: string[]): string[] {
  const names = words.flatMap((word) => word.toLowerCase().replaceAll("_", "-").split(","));
  const chosen = names.length === 0 ? [HOST] : names.flatMap((name) => (name === "all" ? TARGETS : [name]));
  const unknown = chosen.find((name) => !TARGETS.includes(name));
  if (unknown !== undefined) throw new Error(`Cannot build for "${unknown}": choose ${TARGETS.join(", ")} or all`);
  return [...new Set(chosen)];
}

/** Returns the path of this Bun version for a target. It is fetched from npm, so a build needs no other registry. */
export async function runtimeFor(target: string): Promise<string> {
  if (target === HOST) return process.execPath;
  const name = `@oven/bun-${target.replace("arm64", "aarch64")}`;
  const folder = join(ROOT, ".cache/runtimes", `${Bun.version}-${target}`);
  const runtime = join(folder, "node_modules", name, "bin/bun");
  if (existsSync(runtime)) return runtime;

  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), "{}");
  const add = Bun.$`${process.execPath} add --ignore-scripts --os=${"*"} --cpu=${"*"} ${name}@${Bun.version}`;
  const { stderr } = await add.cwd(folder).quiet().nothrow();
  if (!existsSync(runtime)) throw new Error(`Cannot fetch ${name}@${Bun.version}: ${stderr}`);
  return runtime;
}
