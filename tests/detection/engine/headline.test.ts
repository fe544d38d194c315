import { expect, test } from "bun:test";
import type { Effect } from "../../../src/contracts/mod.ts";
import { fillHeadline } from "../../../src/detection/engine/headline.ts";

test.each<[string, Partial<Effect>, string | undefined]>([
  ["{label} changed ({target})", { label: "Hosts file" }, "Hosts file changed (/tmp/x)"],
  ["{label} changed ({target})", {}, "/tmp/x changed"],
  ["{label} changed ({target})", { label: "The script /tmp/x" }, "The script /tmp/x changed"],
  ["{label} changed ({target})", { label: "/tmp/x.d" }, "/tmp/x.d changed (/tmp/x)"],
  ["{label} changed ({target})", { label: "Web shell", target: "sh" }, "Web shell changed (sh)"],
  ["Log erased ({target})", {}, "Log erased (/tmp/x)"],
  ["Exposed ({value})", {}, undefined],
  ["Container {target} started with {label}", {}, undefined],
  ["{target} changed[ from {previous}] to {value}", { previous: "a", value: "b" }, "/tmp/x changed from a to b"],
  ["{target} changed[ from {previous}] to {value}", { previous: "b", value: "b" }, "/tmp/x changed to b"],
  ["New skill {target}[, {value}]", { value: "/tmp/x" }, "New skill /tmp/x"],
  ["New skill {target}[, {value}]", {}, "New skill /tmp/x"],
  ["{target} read", { target: "[a] ({label})" }, "[a] ({label}) read"],
])("%s with %j is %j", (template, effect, headline) => {
  expect(fillHeadline(template, { effect: { kind: "write", target: "/tmp/x", ...effect } })).toBe(headline);
});
