import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, runtimeFor } from "./targets.ts";
import { unsign } from "./unsign.ts";

const FLAGS = [
  "--compile",
  "--bytecode",
  "--format=esm",
  // Names stay, so that a stack trace can be read.
  "--minify-syntax",
  "--minify-whitespace",
  // The current folder may be an agent's.
  "--no-compile-autoload-dotenv",
  "--no-compile-autoload-bunfig",
  "--no-compile-autoload-tsconfig",
  "--no-compile-autoload-package-json",
];

/** The binary for a target, built in a scratch `folder`. */
export async function compile(target: string, folder: string): Promise<Buffer> {
  const path = join(folder, "secops");
  const platform = [`--target=bun-${target}`, `--compile-executable-path=${await runtimeFor(target)}`];
  const build = Bun.$`${process.execPath} build ${FLAGS} ${platform} cmd/secops.ts --outfile ${path}`;
  const { exitCode, stderr } = await build.cwd(ROOT).quiet().nothrow();
  if (exitCode !== 0) throw new Error(`Cannot compile for ${target}: ${stderr}`);

  const binary = readFileSync(path);
  // A dependency that uses __dirname has the bundler write it in, and then works on this machine alone.
  const leaked = ["cmd", "db", "node_modules"].map((name) => join(ROOT, name, "/")).find((own) => binary.includes(own));
  if (leaked) throw new Error(`Cannot release for ${target}: the binary holds the path ${leaked}`);
  if (target === "darwin-x64") unsign(binary);
  return binary;
}
