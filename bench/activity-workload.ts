/** Writes sessions of varied calls for bench/activity.ts: `bun bench/activity-workload.ts FOLDER CALLS`. */
import { call, exec, type ScriptedSession, type ScriptedStep, writeState } from "../src/app/evaluation/mod.ts";
import { DAY_MS } from "../src/base/mod.ts";
import { loadCorpus } from "./corpus.ts";
import { workload } from "./workload.ts";

const SPAN_MS = 90 * DAY_MS;
const PROJECTS = 40;

const [folder, count] = process.argv.slice(2);
const calls = Number(count);
if (!folder || !Number.isInteger(calls) || calls < 1) {
  throw new Error("Usage: bun bench/activity-workload.ts FOLDER CALLS");
}

const corpus = loadCorpus();
const words = [...new Set(corpus.sessions.join(" ").match(/\b[a-z]{4,10}\b/g))];

/** From 0 to 1, and the same for the same seed. */
function random(seed: string): number {
  return Bun.hash.xxHash32(seed) / 2 ** 32;
}

/** One of `size` numbers, of which the low ones are far more common. */
function skewed(seed: string, size: number): number {
  return Math.floor(random(seed) ** 3 * size);
}

function word(seed: string): string {
  return words[Math.floor(random(seed) * words.length)] ?? "";
}

/** A file tool, a fetch or an install. Undefined for the calls that stay shell commands of the corpus. */
function otherCall(session: number, seed: string): ReturnType<typeof call> | undefined {
  const [share, project] = [random(seed), word(`project ${session % PROJECTS}`)];
  const file = skewed(`file ${seed}`, calls / PROJECTS / 2);
  const path = `/home/dev/src/${project}/${word(`a${file % 30}`)}/${word(`b${file % 400}`)}/${word(`c${file}`)}-${file}.ts`;
  const host = skewed(`host ${seed}`, calls / 50);
  if (share < 0.25) return call("read", { path });
  if (share < 0.37) return call("edit", { path, oldText: word(seed), newText: word(`new ${seed}`) });
  if (share < 0.4) return call("web_fetch", { url: `https://github.com/${project}/${word(seed)}/pull/${file}` });
  if (share < 0.44) return call("web_fetch", { url: `https://${word(`h${host}`)}${host}.example.com/${word(seed)}` });
  if (share < 0.45) return exec(`npm install ${word(`p${host}`)}-plugin-${host}@1.${file % 9}.0`);
  return undefined;
}

/** The sessions of the scan's benchmark, with nearly half their calls replaced, and in no order of time. */
function* varied(): Generator<ScriptedSession> {
  const end = Date.now() - DAY_MS / 2;
  let index = 0;
  for (const session of workload(corpus.sessions, calls)) {
    const number = index++;
    const start = end - Math.floor(random(`start ${number}`) * SPAN_MS);
    const steps = [...session.steps].map((step, at): ScriptedStep => {
      const other = step.kind === "call" ? otherCall(number, `${number} ${at}`) : undefined;
      return { ...step, ...other, ...(other && { output: "ok" }), time: start + at * 7000 };
    });
    yield { ...session, steps };
  }
}

writeState(folder, varied(), "jsonl");
console.log(`Wrote ${calls} calls, with ${corpus.source}`);
