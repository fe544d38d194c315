import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { brokenFacts } from "../../scripts/compatibility/facts.ts";
import { HANG_MS } from "../../scripts/compatibility/machine.ts";
import { readFacts, releasesWith, surfacePath } from "../../scripts/compatibility/recorded.ts";
import { observeSurface, PARTS, type Surface } from "../../scripts/compatibility/surface.ts";
import { ROOT } from "../../scripts/release/targets.ts";

const RELEASES = releasesWith("surface");
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "secops-surface-")));
let today: Surface;

beforeAll(async () => {
  today = await observeSurface(ROOT, scratch);
}, HANG_MS);
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

test("no release has lost its recording", () => {
  expect(RELEASES).toContain("1.0.0");
});

test("every step of the journey ends as it was written to", () => {
  expect(today.problems).toEqual([]);
});

describe.each(RELEASES)("release %s", (version) => {
  const recorded = (part: string) => readFacts(surfacePath(version, part));

  test.each([...PARTS])("all that %s.txt records still holds", (part) => {
    expect(recorded(part).subjects.size).toBeGreaterThan(1);
    expect(brokenFacts(recorded(part), today.facts[part])).toEqual([]);
  });

  describe("its recording", () => {
    const commands = [...recorded("commands").subjects].filter(([name]) => name.startsWith("secops "));
    const steps = [...recorded("output").subjects].filter(([, lines]) => lines.has("exit"));
    // A step belongs to the command with the longest name that it starts with.
    const names = commands.map(([name]) => name).sort();
    const commandOf = (step: string) => names.findLast((name) => `${step} `.startsWith(`${name} `));
    const stepsOf = Map.groupBy(steps, ([step]) => commandOf(step));

    test("has the JSON of every command", () => {
      // A command that only groups others prints nothing of its own.
      const leaves = commands.filter(([, lines]) => !lines.has("subcommands")).map(([name]) => name);
      const isResult = (word: string) => word.includes(":") && !word.startsWith("error:");
      const hasJson = (name: string) =>
        stepsOf.get(name)?.some(([, lines]) => lines.get("exit")?.[0] !== "2" && lines.get("$")?.some(isResult));
      expect(leaves.length).toBeGreaterThan(100);
      expect(leaves.filter((name) => !hasJson(name))).toEqual([]);
    });

    test("has a use of every flag", () => {
      const unused = commands.flatMap(([name, lines]) => {
        const typed = (stepsOf.get(name) ?? []).flatMap(([step]) => step.split(/[ =]/));
        const flags = (lines.get("flags") ?? []).map((flag) => flag.replace(/[=/].*/, ""));
        return flags.filter((flag) => !typed.includes(flag)).map((flag) => `${name} ${flag}`);
      });
      expect(unused).toEqual([]);
    });

    test("has a request to every route", () => {
      const routes = [...recorded("routes").subjects.keys()].filter((route) => route.includes(" /"));
      const { subjects } = recorded("requests");
      expect(routes.length).toBeGreaterThan(90);
      expect(routes.filter((route) => !subjects.has(route))).toEqual([]);
    });
  });
});
