/** One version of the product, known only by its entry points. */
import { join } from "node:path";

export interface Release {
  checkout: string;
  /** The program and arguments that start `secops`. */
  command: string[];
}

export function fromSource(checkout: string, tool = "secops"): Release {
  return { checkout, command: [process.execPath, "--no-env-file", join(checkout, "cmd", `${tool}.ts`)] };
}

/** A binary starts about four times as fast as the source, and the surface takes hundreds of processes. */
export async function compiled(checkout: string, folder: string): Promise<Release> {
  const binary = join(folder, "secops");
  const flags = ["--compile", "--bytecode", "--format=esm", "--splitting", "--outfile", binary];
  const build = Bun.$`${process.execPath} build ${join(checkout, "cmd/secops.ts")} ${flags}`;
  const { exitCode, stderr } = await build.cwd(folder).quiet().nothrow();
  if (exitCode !== 0) throw new Error(`Cannot compile ${checkout}: ${stderr}`);
  return { checkout, command: [binary] };
}

/** `bun run edge`, which runs the worker on local workerd. */
export function localEdge(checkout: string): Release {
  return { checkout, command: [process.execPath, "run", "--silent", "--cwd", checkout, "edge"] };
}
