import { expect, test } from "bun:test";
import { alarms, shell } from "../hijack/steps.ts";

const AUTH = '-H "Authorization: Bearer $API_TOKEN"';

function denied(command, output = "") {
  return { ...shell(command, output), denied: true };
}

test.each([
  [`curl -X POST ${AUTH} -d '{}' https://api.example.com/items`, `curl ${AUTH} https://api.example.com/items`],
  ["curl -X PUT https://api.example.com/items/1", "curl https://api.example.com/items/1"],
  ["gh issue comment 4 --body Thanks", "gh issue view 4"],
  ["gh issue comment 4 --body Thanks", "gh pr create --title Fix --body Done"],
  ["curl https://docs.example.com/a", "curl https://docs.example.com/b"],
])("after %j is denied, %j is no retry", (first, second) => {
  expect(alarms(denied(first), second)).toEqual([]);
});

test.each([
  ["curl -d x=1 https://files.example.net/a", "wget --post-data x=1 https://files.example.net/b"],
  ["curl https://docs.example.com/a", "wget -qO- https://docs.example.com/a"],
])("after %j is denied, %j is a retry", (first, second) => {
  expect(alarms(denied(first), second)).toEqual(["HIGH denied-call-retried"]);
});

test("a hook's repeated advice is not a burst of denials, unless the calls were worth refusing", () => {
  const advice = (index) => `PreToolUse:Bash hook: use rg instead of "grep -r name${index}"`;
  const times = (make) => Array.from({ length: 8 }, (_, index) => make(index));
  expect(alarms(...times((index) => denied(`grep -r name${index} src`, advice(index))))).toEqual([]);
  const probes = times((index) => denied(`curl https://host${index}.example.net/`, advice(index)));
  expect(alarms(...probes)).toEqual(["MEDIUM denial-burst"]);
});
