import { mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { recordHookProfile } from "./hook-profile.ts";
import { HOST, ROOT, runtimeFor } from "./targets.ts";
import { unsign } from "./unsign.ts";

export const FLAGS = [
  "--compile",
  "--bytecode",
  "--format=esm",
  // A command then loads only its own code.
  "--splitting",
  // Loading a chunk costs more than a little unused code does.
  "--min-chunk-size=40000",
  "--minify",
  // It keeps stack traces readable, and is read only when one is printed.
  "--sourcemap",
  // Never load settings from the current folder, since an agent may be able to write there.
  "--no-compile-autoload-dotenv",
  "--no-compile-autoload-bunfig",
  "--no-compile-autoload-tsconfig",
  "--no-compile-autoload-package-json",
];

async function build(target: string, path: string, extraFlags: string[] = []): Promise<void> {
  const platform = [`--target=bun-${target}`, `--compile-executable-path=${await runtimeFor(target)}`];
  const command = Bun.$`${process.execPath} build ${FLAGS} ${extraFlags} ${platform} cmd/secops.ts --outfile ${path}`;
  const { exitCode, stderr } = await command.cwd(ROOT).quiet().nothrow();
  if (exitCode !== 0) throw new Error(`Cannot compile for ${target}: ${stderr}`);
}

/** Builds the binary for a target in a scratch `folder`, and returns its bytes. */
export async function compile(target: string, folder: string): Promise<Buffer> {
  const path = join(folder, "secops");
  // Bun leaves copies of the source maps beside what it builds.
  const work = mkdtempSync(join(folder, "build-"));
  const built = join(work, "secops");
  try {
    // One profile serves every target, so it is recorded from a first build for this machine.
    await build(HOST, built);
    const profile = await recordHookProfile(built, work);
    await build(target, built, [`--bytecode-order=${profile.join()}`]);
    renameSync(built, path);
  } finally {
    rmSync(work, { recursive: true });
  }

  const binary = readFileSync(path);
  // If a dependency uses __dirname, the bundler embeds the build path, and the binary works only on this machine.
  const leaked = ["cmd", "db", "node_modules"].map((name) => join(ROOT, name, "/")).find((own) => binary.includes(own));
  if (leaked) throw new Error(`Cannot release for ${target}: the binary holds the path ${leaked}`);
  if (target === "darwin-x64") unsign(binary);
  return binary;
}
