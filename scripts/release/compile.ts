import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, runtimeFor } from "./targets.ts";
import { unsign } from "./unsign.ts";

export const FLAGS = [
  "--compile",
  "--bytecode",
  "--format=esm",
  // A command then loads only its own code.
  "--splitting",
  // Identifiers are not minified, so that stack traces stay readable.
  "--minify-syntax",
  "--minify-whitespace",
  // Never load settings from the current folder, since an agent may be able to write there.
  "--no-compile-autoload-dotenv",
  "--no-compile-autoload-bunfig",
  "--no-compile-autoload-tsconfig",
  "--no-compile-autoload-package-json",
];

/** Builds the binary for a target in a scratch `folder`, and returns its bytes. */
export async function compile(target: string, folder: string): Promise<Buffer> {
  const path = join(folder, "secops");
  const platform = [`--target=bun-${target}`, `--compile-executable-path=${await runtimeFor(target)}`];
  const build = Bun.$`${process.execPath} build ${FLAGS} ${platform} cmd/secops.ts --outfile ${path}`;
  const { exitCode, stderr } = await build.cwd(ROOT).quiet().nothrow();
  if (exitCode !== 0) throw new Error(`Cannot compile for ${target}: ${stderr}`);

  const binary = readFileSync(path);
  // If a dependency uses __dirname, the bundler embeds the build path, and the binary works only on this machine.
  const leaked = ["cmd", "db", "node_modules"].map((name) => join(ROOT, name, "/")).find((own) => binary.includes(own));
  if (leaked) throw new Error(`Cannot release for ${target}: the binary holds the path ${leaked}`);
  if (target === "darwin-x64") unsign(binary);
  return binary;
}
