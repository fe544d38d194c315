/**
 * Plants secrets in transcripts, scans them, pushes the findings to a mock SIEM, and searches every byte that was stored
 * or sent. The first argument is the checkout that scans, by default this one. With a second, that checkout upgrades the
 * store and pushes, after the transcripts are deleted. The method is in docs/internals/measurements.md.
 */
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createSeededRandom, startingAt, writeState } from "../src/app/evaluation/mod.ts";
import { type CaseSet, generate, type Place, TUNING_SET } from "./redaction-cases.ts";
import { LATER_SET } from "./redaction-later-cases.ts";

const ROOT = resolve(process.argv[2] ?? join(import.meta.dir, ".."));
const PUSHING_ROOT = resolve(process.argv[3] ?? ROOT);
const SETS = { tuning: TUNING_SET, later: LATER_SET };
const SEED = 18;
/** So much of a secret counts as a leak. */
const FRAGMENT_LENGTH = 12;

interface Planted {
  format: string;
  place: Place;
  secret: string;
}

function plant(set: CaseSet): Planted[] {
  const random = createSeededRandom(SEED);
  const cross = (formats: string[], places: Place[]): Planted[] =>
    places.flatMap((place) => formats.map((format) => ({ format, place, secret: generate(format, random) })));
  return [
    ...cross(set.keys, set.neutralPlaces),
    ...cross(set.plainKeys, [...set.keyPlaces, ...set.passwordPlaces]),
    ...cross(set.passwords, set.passwordPlaces),
  ];
}

/** Returns all that was stored and all that was sent, a character for each byte. */
async function scanAndPush(planted: Planted[]): Promise<{ stored: string; sent: string }> {
  const scratch = mkdtempSync(join(tmpdir(), "secops-bench-"));
  const [state, data] = [join(scratch, "state"), join(scratch, "data")];
  let sent = "";
  const siem = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const body = await request.text();
      sent += body;
      return Response.json({ text: "Success", code: 0 });
    },
  });
  try {
    const sessions = planted.map(({ place, secret }, index) => ({
      id: `planted-${index}`,
      key: `agent:main:planted-${index}`,
      steps: startingAt(Date.now() - 3_600_000, place.steps(secret)),
    }));
    writeState(state, sessions, "sqlite");
    const siemSettings = { SECOPS_SIEM_URL: siem.url.href, SECOPS_SIEM_TOKEN: "mock" };
    const run = async (root: string, ...words: string[]): Promise<void> => {
      const command = [process.execPath, join(root, "cmd/secops.ts"), ...words, "--data-dir", data];
      const env = { HOME: scratch, ...(words[0] === "siem" && siemSettings) };
      const status = await Bun.spawn(command, { env, cwd: scratch, stdout: "ignore" }).exited;
      if (status !== 0) throw new Error(`Cannot measure leaks: "secops ${words[0]}" exited with ${status}`);
    };
    await run(ROOT, "live", state);
    rmSync(state, { recursive: true });
    await run(PUSHING_ROOT, "siem", "push");
    const files = readdirSync(data, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const stored = files.map((file) => readFileSync(join(file.parentPath, file.name), "latin1")).join("\n");
    if (!sent.includes("setup.sh")) throw new Error("Cannot measure leaks: the SIEM got no evidence");
    return { stored, sent };
  } finally {
    await siem.stop();
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** The secrets of which a fragment is in the text, in any letter case. A format's fixed prefix is no part of one. */
function findLeaks(planted: Planted[], text: string): Set<Planted> {
  const byFragment = new Map<string, Planted>();
  for (const item of planted) {
    const secret = item.secret.slice(item.format.indexOf("{")).toLowerCase();
    const length = Math.min(FRAGMENT_LENGTH, secret.length);
    for (let at = 0; at + length <= secret.length; at++) byFragment.set(secret.slice(at, at + length), item);
  }
  const lengths = new Set(Array.from(byFragment.keys(), ({ length }) => length));
  const leaks = new Set<Planted>();
  for (const run of new Set(text.toLowerCase().match(/[!-~]{6,}/g))) {
    for (const length of lengths) {
      for (let at = 0; at + length <= run.length; at++) {
        const item = byFragment.get(run.slice(at, at + length));
        if (item) leaks.add(item);
      }
    }
  }
  return leaks;
}

for (const [name, set] of Object.entries(SETS)) {
  const planted = plant(set);
  const { stored, sent } = await scanAndPush(planted);
  const [inStore, inSiem] = [findLeaks(planted, stored), findLeaks(planted, sent)];
  const leaks = inStore.union(inSiem);
  console.log(`## The ${name} set\n`);
  for (const [place, items] of Map.groupBy(leaks, ({ place }) => place.name)) {
    console.log(`${JSON.stringify(place)}: ${items.map(({ format }) => format).join(" ")}`);
  }
  console.log(`\n${leaks.size} of ${planted.length} leaked: ${inStore.size} stored, ${inSiem.size} sent.\n`);
}
