/**
 * The peak memory of the whole command, on large and hostile manifests, advisory files and registry responses.
 *
 *   scripts/bun bench/supply-chain-memory.ts [--only PATTERN] [--binary FILE]
 */
import { createWriteStream, mkdirSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { PassThrough } from "node:stream";
import { pipeline } from "node:stream/promises";
import { parseArgs } from "node:util";
import { createGzip } from "node:zlib";
import { LARGE_INPUTS, type LargeInput } from "./large-inputs.ts";
import { measure } from "./measure.ts";
import { zipChunks } from "./zip-writer.ts";

const TARGET_MEGABYTES = 256;
const SECOPS = join(import.meta.dir, "../cmd/secops.ts");

function* inBlocks(pieces: Iterable<string>): Generator<string> {
  let block = "";
  for (const piece of pieces) {
    block += piece;
    if (block.length < 2 ** 20) continue;
    yield block;
    block = "";
  }
  yield block;
}

async function write({ text }: LargeInput, path: string): Promise<void> {
  mkdirSync(dirname(path), { recursive: true });
  if (path.endsWith(".zip")) {
    const entries = Array.from(text(), (record, index) => ({ name: `${index}.json`, text: record }));
    return await pipeline(zipChunks(entries), createWriteStream(path));
  }
  await pipeline(inBlocks(text()), path.endsWith(".gz") ? createGzip() : new PassThrough(), createWriteStream(path));
}

async function run(input: LargeInput, scratch: string): Promise<boolean> {
  const { kind, label, file, isRead } = input;
  const path = join(scratch, "project", file);
  // The file is written by another process, since Linux counts a parent's memory towards its child's peak.
  measure([process.execPath, import.meta.path, "--index", String(LARGE_INPUTS.indexOf(input)), "--write", path]);
  using registry = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response(Bun.file(path)) });
  const env = {
    HOME: scratch,
    ...(/npm|pypi/.test(kind) && { [`SECOPS_${kind.toUpperCase()}_URL`]: registry.url.href }),
  };
  const commands = {
    // The second inventory also holds the stored rows.
    manifest: [["inventory", path], ...(isRead ? [["inventory", path]] : [])],
    advisories: [["advisories", "import", path]],
    npm: [
      ["releases", "watch", "npm:large"],
      ["releases", "check"],
    ],
    pypi: [
      ["releases", "watch", "pypi:large"],
      ["releases", "check"],
    ],
  };
  let [peak, exit, error] = [0, 0, ""];
  for (const args of commands[kind]) {
    const command = [
      ...(values.binary ? [values.binary] : [process.execPath, SECOPS]),
      ...args,
      "--data-dir",
      join(scratch, "data"),
    ];
    const child = Bun.spawn(command, { env, stdout: "ignore", stderr: "pipe" });
    [error, exit] = await Promise.all([child.stderr.text(), child.exited]);
    peak = Math.max(peak, (child.resourceUsage()?.maxRSS ?? Infinity) / 1e6);
  }
  const isRight = exit === (isRead ? 0 : 1) && peak < TARGET_MEGABYTES;
  const outcome = exit === 0 ? "read" : (error.trim().split("\n")[0] ?? "").replace(path, file);
  const size = (statSync(path).size / 1e6).toFixed(1);
  console.log(`${isRight ? "ok  " : "FAIL"} ${kind}: ${label} (${size} MB): ${Math.round(peak)} MB, ${outcome}`);
  return isRight;
}

const { values } = parseArgs({
  options: {
    only: { type: "string", default: "" },
    binary: { type: "string" },
    index: { type: "string" },
    write: { type: "string" },
  },
});
if (values.write) await write(LARGE_INPUTS[Number(values.index)] as LargeInput, values.write);
else {
  for (const input of LARGE_INPUTS.filter(({ kind, label }) => new RegExp(values.only).test(`${kind}: ${label}`))) {
    const scratch = mkdtempSync(join(tmpdir(), "secops-bench-"));
    try {
      if (!(await run(input, scratch))) process.exitCode = 1;
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  }
}
