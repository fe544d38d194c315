/** Cases, and actions of every kind. */
import { MALICIOUS_VERSION } from "../services.ts";
import { textAt } from "../shape.ts";
import type { Journey } from "./journey.ts";

export async function cases(journey: Journey): Promise<void> {
  const { variables } = journey;
  const details = "--summary 'Looks bad' --owner analyst --team Security --finding $theft";
  variables.case = textAt(await journey.run(`cases promote $candidate --title 'A bad release' ${details}`), "id");
  variables.hash = "ab".repeat(32);
  await journey.runAll(
    `cases open 'Stolen keys' ${details}`,
    "cases add $case $installer $state",
    "cases add-evidence $case --source proxy-log --locator requests.log:12 --summary 'A fetch' --hash $hash",
    "cases add-evidence $case --source ci --locator https://ci.example.com/412 --summary 'A build'",
    "cases add-hypothesis $case 'The script ran.'",
    "cases support $case H1 E1",
    "cases refute $case H1 E2",
    "cases add-indicator $case cdn.example.net files.example.net --kind domain",
    "cases add-task $case 'Rotate the tokens' --assignee Platform",
    "cases add-task $case 'Tell the registry'",
    "cases finish-task $case T2",
    "cases reopen-task $case T2",
    "cases finish-task $case T1",
    "cases add-note $case 'Only the laptop has it.'",
    "cases assign $case --owner lead --team Response",
    "cases remove $case $state",
    "cases set-status $case Investigating",
    "cases list",
    "cases list --status investigating --owner lead --finding $theft --search release --limit 5",
    "cases tasks",
    "cases tasks --status done --assignee Platform",
    "cases export $case",
    "cases export $case --out case.md",
  );
  await journey.run("cases show CASE-FFFFFFFF", { status: 1 });
}

/** Each of these is approved, executed and rolled back, since its plan and result have keys of their own. */
const CARRIED_OUT = [
  "deny_host --target files.example.net --reason 'Got our keys' --finding $theft --case $case --actor analyst",
  "publish --target npm:@example/tint@5.6.1 --id x_EXAMPLE-1 --summary Malware --details 'Made up.' --malicious yes",
  "disclose --target $theft --to file --file report.md",
  "quarantine --target notes",
  "run_artifact --target sample.txt --sha256 $sha256 --timeout 600",
  "open_case --target $installer --title 'An installer ran'",
];

const ONLY_PROPOSED = [
  "suppress --target $installer --for 30d --rule fetched-code-run",
  "suppress --target $state --until 2999-01-01",
  "unsuppress --target $key",
  "disable_rule --target tunnel-opened",
  "enable_rule --target network-scanned",
  "tune_rule --target credential-sweep --severity low --count 7 --within 10m",
  "trust_host --target mirror.example.com --set reason=Ours",
  "trust_path --target /opt/fixtures",
  "deny_package --target npm:example-pad@1.0.0",
  "watch --target npm:example-pad",
  "--from-risk $version",
];

export async function actions(journey: Journey): Promise<void> {
  const { variables, machine } = journey;
  variables.version = MALICIOUS_VERSION;
  variables.sha256 = Bun.SHA256.hash(await Bun.file(`${machine.home}/sample.txt`).bytes(), "hex");
  const env = { SECOPS_SANDBOX_COMMAND: "cat {artifact}" };
  const values = ["state"];
  for (const proposal of CARRIED_OUT) {
    const action = await journey.run(`actions propose ${proposal}`, { env, values });
    variables.action = textAt(action, "id");
    variables.plan = textAt(action, "plan_hash");
    const options = { env, values, when: textAt(action, "kind") };
    await journey.run("actions approve $action --hash $plan --reason Agreed --actor lead", options);
    await journey.run("actions execute $action --actor analyst", options);
    await journey.run("actions rollback $action --actor lead", options);
  }
  for (const proposal of ONLY_PROPOSED) {
    variables.action = textAt(await journey.run(`actions propose ${proposal}`, { values: ["kind", "class"] }), "id");
  }
  await journey.run("actions execute $action", { status: 1, when: "not approved" });
  await journey.run("actions reject $action --reason 'Not yet' --actor lead", { values });
  await journey.runAll(
    "actions show $action",
    "actions kinds",
    "actions list",
    "actions list --state rolled-back --kind deny_host --finding $theft --limit 5",
    "cases show $case",
  );
}
