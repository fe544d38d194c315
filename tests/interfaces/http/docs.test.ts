import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeDemo } from "../../../src/app/evaluation/mod.ts";
import { exitOf, type Machine } from "../../e2e/harness.ts";
import { useServers } from "./local/serving.ts";

const ROOT = join(import.meta.dir, "../../..");
const SAMPLES = join(ROOT, "../shared/data/openclaw");
const PAGE = readFileSync(join(ROOT, "docs/reference/api.md"), "utf8");
const HAS_TOOLS = ["curl", "jq"].every((tool) => Bun.which(tool));
const { newMachine, serve } = useServers();

if (!HAS_TOOLS) console.warn("Skipping the examples of docs/reference/api.md: they need curl and jq");
if (!existsSync(SAMPLES)) console.warn(`Skipping the real samples: ${SAMPLES} is absent`);

function examples(language: string): string {
  return Array.from(PAGE.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\`$`, "gms")), ([, code]) => code).join(
    "\n",
  );
}

async function followThePage(machine: Machine, state: string, session: string): Promise<void> {
  await machine.live(state);
  const { url } = await serve(machine);
  async function output(script: string): Promise<string> {
    const env = { PATH: process.env.PATH, HOME: machine.root, SECOPS_DATA_DIR: machine.data, SECOPS_URL: url };
    const command = ["bash", "-euo", "pipefail", "-c", script, process.execPath, examples("ts")];
    const exit = await exitOf(Bun.spawn(command, { env, cwd: ROOT, stderr: "pipe" }));
    expect(exit).toMatchObject({ code: 0, stderr: "" });
    return exit.stdout;
  }

  const incident = machine.findings().find(({ session_key }) => session_key === session);
  const printed = JSON.parse(await output(`{\n${examples("sh")}} | jq --slurp .`));
  expect(printed).toMatchObject([
    { id: `finding:svc:${incident?.id}`, severity: incident?.severity },
    { id: expect.stringMatching(/^asset:edge:/) },
    { id: expect.stringContaining(`${incident?.session}`) },
    expect.arrayContaining([{ locator: expect.any(String), summary: expect.stringMatching(/\w/) }]),
    { level: expect.stringMatching(/CRITICAL|HIGH|MEDIUM/), proposal: { reversible: true } },
    { status: "triaged", disposition: "true_positive" },
    { entities: 1 },
    "pkg:npm:@example/left-pad",
  ]);
  const scores = await output('set -a; . "$SECOPS_DATA_DIR/secops.env"; "$0" -e "$1"');
  expect(scores).toMatch(new RegExp(`^${incident?.id} \\d+$`, "m"));
}

test.skipIf(!HAS_TOOLS)(
  "the page's examples lead from a finding to its machine, session, evidence and risk",
  async () => {
    const machine = newMachine();
    writeDemo(machine.state, new Date());
    await followThePage(machine, machine.state, "agent:main:charts");
  },
);

test.skipIf(!HAS_TOOLS || !existsSync(SAMPLES)).each(["2026.3.28", "2026.9.6"])(
  "and do so on the real samples of OpenClaw %s",
  (version) => followThePage(newMachine(), join(SAMPLES, version, "state"), "agent:main:incident"),
);
