/**
 * Plants each secret of the redaction cases in a session of its own, scans them, and counts those that `secrets list`
 * shows. The method is in docs/internals/measurements.md.
 */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createSeededRandom, startingAt, writeState } from "../src/app/evaluation/mod.ts";
import type { SecretList } from "../src/contracts/mod.ts";
import { type CaseSet, commands, generate, type Place, TUNING_SET } from "./redaction-cases.ts";
import { LATER_SET } from "./redaction-later-cases.ts";

const SEED = 19;
const NAMED_PLACES = commands("export VENDOR_API_KEY=§", "curl -H 'Authorization: Bearer §' https://api.example.com");

function groupsOf(set: CaseSet): Record<string, [formats: string[], places: Place[]]> {
  return {
    "keys under a telling name": [set.keys, NAMED_PLACES],
    "keys with nothing around them": [set.keys, set.neutralPlaces],
    "plain keys in a telling place": [set.plainKeys, [...set.keyPlaces, ...set.passwordPlaces]],
    passwords: [set.passwords, set.passwordPlaces],
  };
}

/** The sessions in which a secret is listed. */
async function scan(sessions: Parameters<typeof writeState>[1]): Promise<Set<string>> {
  const scratch = mkdtempSync(join(tmpdir(), "secops-bench-"));
  const secops = (...words: string[]): Promise<string> =>
    Bun.$`${process.execPath} ${join(import.meta.dir, "../cmd/secops.ts")} ${words} --data-dir ${join(scratch, "data")}`
      .env({ HOME: scratch })
      .text();
  try {
    writeState(join(scratch, "state"), sessions, "sqlite");
    await secops("live", join(scratch, "state"));
    const { secrets }: SecretList = JSON.parse(await secops("secrets", "list", "--json"));
    return new Set(secrets.flatMap((secret) => secret.sessions));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

for (const [setName, set] of Object.entries({ tuning: TUNING_SET, later: LATER_SET })) {
  const random = createSeededRandom(SEED);
  for (const [group, [formats, places]] of Object.entries(groupsOf(set))) {
    const planted = places.flatMap((place) => formats.map((format) => ({ place, format })));
    const listed = await scan(
      planted.map(({ place, format }, index) => ({
        id: `planted-${index}`,
        key: `agent:main:planted-${index}`,
        steps: startingAt(Date.now() - 3_600_000, place.steps(generate(format, random))),
      })),
    );
    const missed = planted.filter((_, index) => !listed.has(`planted-${index}`));
    console.log(`${setName} set, ${group}: ${planted.length - missed.length} of ${planted.length} listed`);
    if (!process.argv.includes("--missed")) continue;
    for (const [place, items] of Map.groupBy(missed, ({ place }) => place.name))
      console.log(`  ${JSON.stringify(place)}: ${items.map(({ format }) => format).join(" ")}`);
  }
}
