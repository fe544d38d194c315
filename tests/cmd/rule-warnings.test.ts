import { expect, test } from "bun:test";
import { join } from "node:path";
import { useMachines } from "../e2e/harness.ts";

const newMachine = useMachines();

const RULE = `- id: mine
  title: A credential store was read
  severity: HIGH
  when: { effect: read, class: credential-stor }
`;
const WARNING = /mine\.yaml:4: rule mine uses the unknown class "credential-stor".*Did you mean credential-store\?/;

test("a rule with a misspelt class loads, and doctor, rules test and every scan suggest the right word", async () => {
  const machine = newMachine();
  const file = join(machine.data, "rules/mine.yaml");
  await Bun.write(file, RULE);
  const mix = join(machine.root, "mix");
  await machine.output("attack-mix", "--calls", "20", "--out", mix);
  const state = join(mix, "openclaw-jsonl");

  const commands = [
    ["live", state],
    ["live", state],
    ["daily", state],
    ["runner", "--once", state],
    ["rules", "test", "mine"],
    ["rules", "test", file],
  ];
  for (const words of commands) {
    expect({ words, ...(await machine.run(...words)) }).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(WARNING),
    });
  }
  const { checks } = JSON.parse((await machine.run("doctor", "--json")).stdout);
  expect(checks).toContainEqual(expect.objectContaining({ state: "warning", message: expect.stringMatching(WARNING) }));
});
