/** Builds the release archives and their checksums. docs/internals/testing.md says how to make a release. */
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { version } from "../package.json";
import { messageOf } from "../src/base/mod.ts";
import { formatChecksums, writeArchive } from "./release/archive.ts";
import { compile } from "./release/compile.ts";
import { chooseTargets, ROOT, TARGETS } from "./release/targets.ts";

const USAGE = `Usage: bun run release [--target TARGET]... [--out DIR]

  --target TARGET  ${TARGETS.join(", ")} or all (default: this machine's)
  --out DIR        Where the archives, install.sh and SHA256SUMS go (default: dist)`;

async function release(targets: string[], out: string): Promise<void> {
  mkdirSync(out, { recursive: true });
  const scratch = mkdtempSync(join(tmpdir(), "secops-release-"));
  try {
    for (const target of targets) {
      const binary = await compile(target, scratch);
      console.log(writeArchive(out, { version, target, binary }));
    }
  } finally {
    rmSync(scratch, { recursive: true });
  }
  copyFileSync(join(ROOT, "install.sh"), join(out, "install.sh"));
  // Archives from earlier runs are included, so that targets can be built one at a time.
  const names = [...new Bun.Glob("secops-*.tar.gz").scanSync(out), "install.sh"].sort();
  await Bun.write(join(out, "SHA256SUMS"), formatChecksums(names.map((name) => [name, readFileSync(join(out, name))])));
  console.log(join(out, "SHA256SUMS"));
}

try {
  const { values } = parseArgs({
    options: {
      target: { type: "string", multiple: true, default: [] },
      out: { type: "string", default: join(ROOT, "dist") },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help) console.log(USAGE);
  else await release(chooseTargets(values.target), resolve(values.out));
} catch (error) {
  console.error(`error: ${messageOf(error)}`);
  process.exitCode = 1;
}
