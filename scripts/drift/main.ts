/**
 * Runs the newest release of each agent in its rig, and says where secops no longer reads it rightly:
 * `bun scripts/drift/main.ts [--keep] [RIG | RIG=PACKAGE@VERSION]…`. Only the installs use the network.
 * docs/internals/testing.md says what it needs.
 */
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { $ } from "bun";
import { checkCapture, hasOtlp } from "./check-capture.ts";
import { chooseRigs, describeFailure, installAgent, REFERENCES, RIGS } from "./rigs.ts";
import { findNewNames } from "./shapes.ts";

/** The scenarios that need no guard. A rig ignores those that it does not have. */
const SCENARIOS = "work incident delegate mention refused protobuf code-work code-incident code-variable";
const NAMES_SHOWN = 20;

/** Returns the folder of the capture. */
async function runRig(rig: string, release: string, base: string): Promise<string> {
  const env = { ...process.env, RIG_BASE: base, RIG_ONLY: SCENARIOS };
  await installAgent({ rig, release }, base);
  await $`bash ${join(RIGS, rig, "run.sh")}`.env(env).quiet();
  // It also fails when a capture names this machine, which matters only for one that is to be published.
  const { stdout, stderr } = await $`node ${join(RIGS, "common/capture.mjs")} ${rig}`.env(env).quiet().nothrow();
  const capture = stdout.toString().trim();
  if (capture === "") throw new Error(`it left no usable run: ${/^\w*Error.*/m.exec(stderr.toString())?.[0]}`);
  return capture;
}

/** Prints what it finds, and returns whether all was read rightly. */
async function report(rig: string, capture: string): Promise<boolean> {
  const exported = hasOtlp(capture) ? await checkCapture(capture, "otlp") : [];
  const problems = [...(await checkCapture(capture, "home")), ...exported.map((problem) => `OTLP: ${problem}`)];
  console.log(`${basename(capture)}: ${problems.length === 0 ? "read rightly" : "DRIFTED"}`);
  for (const problem of problems) console.log(`  ${problem}`);
  const reference = readdirSync(REFERENCES).findLast((name) => name.startsWith(`${rig}-`));
  const added = reference ? findNewNames(join(capture, "home"), join(REFERENCES, reference, "home")) : [];
  if (added.length > 0) {
    const more = added.length > NAMES_SHOWN ? `, and ${added.length - NAMES_SHOWN} more` : "";
    console.log(`  Fields that ${reference} does not have: ${added.slice(0, NAMES_SHOWN).join(", ")}${more}`);
  }
  return problems.length === 0;
}

const { values, positionals } = parseArgs({ options: { keep: { type: "boolean" } }, allowPositionals: true });
const wanted = chooseRigs(positionals);

const base = mkdtempSync(join(tmpdir(), "secops-drift-"));
for (const { rig, release } of wanted) {
  try {
    if (!(await report(rig, await runRig(rig, release, base)))) process.exitCode = 1;
  } catch (error) {
    console.log(`${rig}: NOT CHECKED, as the rig failed with ${release}: ${describeFailure(error)}`);
    process.exitCode = 1;
  }
}
if (values.keep || process.exitCode) console.log(`The runs and captures are in ${base}`);
else rmSync(base, { recursive: true });
