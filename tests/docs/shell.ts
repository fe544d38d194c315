import { expect } from "bun:test";
import { join } from "node:path";
import { exitOf } from "../e2e/harness.ts";
import { codeBlocks, ROOT } from "./pages.ts";

export async function run(machine, script) {
  const env = {
    PATH: process.env.PATH,
    HOME: machine.root,
    TMPDIR: machine.root,
    SECOPS_DATA_DIR: machine.data,
    BUN_RUNTIME_TRANSPILER_CACHE_PATH: join(ROOT, ".cache/transpiler"),
  };
  const exit = await exitOf(Bun.spawn(["bash", "-eo", "pipefail", "-c", script], { env, cwd: ROOT, stderr: "pipe" }));
  if (exit.code !== 0) throw new Error(`Exit status ${exit.code} from:\n${script}\n${exit.stdout}\n${exit.stderr}`);
  return exit.stdout;
}

/** Checks that the page's blocks of output were really printed. */
export function expectQuotedOutput(page, output) {
  const lines = codeBlocks(page, "text").flatMap((block) => block.split("\n").filter(Boolean));
  for (const line of lines) expect(output).toContain(line);
}
