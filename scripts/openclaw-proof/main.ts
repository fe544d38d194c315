/**
 * Tests the plugin against the real OpenClaw: `bun scripts/openclaw-proof/main.ts [--openclaw PROGRAM] [--keep]`.
 * This part may use the network, to install OpenClaw. The test itself runs with only a loopback interface.
 * docs/internals/testing.md says how to run it.
 */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { $ } from "bun";

const RELEASE = "openclaw@2026.9.6";
const NODE = ">=24.16 <25";

function exitWithError(reason: string): never {
  console.error(reason);
  process.exit(2);
}

const { values } = parseArgs({ options: { openclaw: { type: "string" }, keep: { type: "boolean" } } });
const missing = ["node", "curl", "unshare", "ip"].filter((program) => !Bun.which(program));
if (missing.length > 0) exitWithError(`The proof needs Linux and Node ${NODE}. Not on the PATH: ${missing.join(", ")}`);
const node = (await $`node --version`.text()).trim();
if (!Bun.semver.satisfies(node, NODE))
  exitWithError(`The proof needs Node ${NODE} first on the PATH, and found ${node}`);
if (values.openclaw && !Bun.which(resolve(values.openclaw))) exitWithError(`Cannot run ${values.openclaw}`);

const folder = mkdtempSync(join(tmpdir(), "openclaw-proof-"));
if (!values.openclaw) {
  console.log(`Installing ${RELEASE} into ${folder}`);
  await $`npm install --global --prefix ${folder}/npm --ignore-scripts --silent ${RELEASE}`;
}
const openclaw = resolve(values.openclaw ?? join(folder, "npm/bin/openclaw"));

// A separate PID namespace ensures that nothing OpenClaw starts can outlive the proof.
const isolation = ["--net", "--pid", "--fork", "--kill-child", "--mount-proc"];
if (process.getuid?.() !== 0) isolation.push("--map-root-user");
const proof = [process.execPath, join(import.meta.dir, "proof.ts"), folder];
const child = Bun.spawn(["unshare", ...isolation, "sh", "-c", 'ip link set lo up && "$@"', "sh", ...proof], {
  env: { PATH: `${dirname(openclaw)}:${process.env.PATH}` },
  stdio: ["ignore", "inherit", "inherit"],
});
process.exitCode = await child.exited;
if (values.keep || process.exitCode !== 0) console.log(`The scratch home and the gateway's log are in ${folder}`);
else rmSync(folder, { recursive: true });
