/** Names that appear in users' files and scripts: rule IDs, kinds of action and settings. */
import type { Facts } from "./facts.ts";
import type { Journey } from "./journey/journey.ts";
import { textAt, textsAt, valuesAt } from "./shape.ts";

/** A usable value for each setting, besides the tokens and limits that every scratch machine has. */
function everySetting({ services, machine }: Journey): Record<string, string> {
  const urls = ["EDGE", "OSV", "KEV", "EPSS", "NPM", "PYPI", "DISCLOSURE", "BRIDGE_PUBLIC", "SIEM", "NOTIFY", "MODEL"];
  const tokens = ["EDGE", "CHAT_AUTH", "CHAT_SIGNING", "SIEM", "MODEL"];
  const folders = ["HOMES", "INVENTORY_PATHS", "PUBLICATION_DIR", "DISCLOSURE_DIR"];
  const settings = {
    ...Object.fromEntries(urls.map((name) => [`${name}_URL`, `${services.url}/refusing`])),
    ...Object.fromEntries(tokens.map((name) => [`${name}_TOKEN`, "example-token-of-another-service"])),
    ...Object.fromEntries(folders.map((name) => [name, machine.home])),
    ...Object.fromEntries(["EVENTS", "LOGS", "REPORTS", "HISTORY"].map((name) => [`RETAIN_${name}`, "30d"])),
    COMMAND: "secops",
    USER: "analyst",
    WORKSPACE: "default",
    ALLOWED_HOSTS: "soc.example.com",
    COLLECTORS: "inventory",
    OSV_ECOSYSTEMS: "npm",
    APPROVAL_TTL: "1h",
    REQUIRE_SECOND_APPROVER: "true",
    DISCLOSURE_TIMEOUT: "10",
    SANDBOX_COMMAND: "cat",
    GUARD_MODE: "ask",
    GUARD_SEVERITY: "high",
    GUARD_FAIL_CLOSED: "true",
    CHAT_ALLOWED_SENDERS: "whatsapp:+15555550100",
    ALLOW_UNSIGNED: "1",
    SIEM_FORMAT: "ocsf",
    NOTIFY_FORMAT: "json",
    MODEL_NAME: "scripted",
    MODEL_TIMEOUT: "10",
  };
  return Object.fromEntries(Object.entries(settings).map(([name, value]) => [`SECOPS_${name}`, value]));
}

export async function observeNames(facts: Facts, journey: Journey): Promise<void> {
  const { machine } = journey;
  const rules = textsAt(await machine.json("rules", "list", "--data-dir", "empty"), "rules.*.id");
  facts.add("built-in rules", Object.fromEntries(rules.sort().map((id) => [id, []])));

  const kinds = valuesAt(await machine.json("actions", "kinds"), "kinds.*");
  const parametersOf = (kind: unknown): string[] => Object.keys(valuesAt(kind, "parameters")[0] ?? {});
  facts.add("kinds of action", Object.fromEntries(kinds.map((kind) => [textAt(kind, "kind"), parametersOf(kind)])));

  // `doctor` lists the settings that it knows. Unsigned mode makes it fail on any machine.
  const diagnosis = await journey.run("doctor $agents", { status: 1, env: everySetting(journey) });
  const settings = textsAt(diagnosis, "settings.*.name");
  facts.add("settings", Object.fromEntries(settings.sort().map((name) => [name, []])));
}
