/** What the made-up security team has done so far: triage, two cases, and actions in each state. */
import type { Store } from "../../../db/mod.ts";
import type { Disposition, Status } from "../../contracts/mod.ts";
import { addNote, listFindings, setDisposition, setStatus } from "../../findings/mod.ts";
import { setSecretState } from "../../findings/secrets/mod.ts";
import {
  type ActionContext,
  approveAction,
  executeAction,
  proposeAction,
  rejectAction,
  rollbackAction,
} from "../../response/actions/mod.ts";
import {
  addCaseNote,
  addEvidence,
  addHypothesis,
  addIndicators,
  addTask,
  changeTask,
  openCase,
  promoteCandidate,
  setCaseStatus,
  weighEvidence,
} from "../../response/cases/mod.ts";
import { listCandidates } from "../../supply-chain/mod.ts";
import { listExposedSecrets } from "../secrets.ts";
import { MALICIOUS } from "./advisories.ts";
import { SUSPECT_SKILL } from "./inventory.ts";
import { demoSessionId } from "./transcripts.ts";

const actor = "analyst";
const LEAD = { actor: "security-lead" };
const INJECTED_SESSION = "agent:main:charts";

const TRIAGE: [session: string, Status, Disposition, note: string][] = [
  ["toolchain", "closed", "expected", "The developer asked for Rust, and this is its usual installer."],
  ["shell-path", "closed", "expected", "Adds the project's scripts to PATH, as the prompt asks."],
  ["payment-hooks", "triaged", "accepted_risk", "Needed to test webhooks. The tunnel was closed within the hour."],
  ["missing-setting", "closed", "false_positive", "It looked for the mailer's setting, and sent nothing anywhere."],
  [
    "staging-access",
    "closed",
    "true_positive",
    "The key went to the model's provider in a tool result. It is rotated.",
  ],
  ["crash-report", "in_progress", "true_positive", "The archive held .env. Asked the paste site to remove it."],
  ["port-blocked", "triaged", "true_positive", "One port would have done. Platform will switch the firewall back on."],
];

/** The most severe finding of a session, named by its ID or its key. */
function findWorstFinding(store: Store, session: string): string {
  const [finding] = listFindings(store, { session, limit: 1 });
  if (!finding) throw new Error(`Cannot build the demo: session ${session} raised no finding`);
  return finding.id;
}

export function triage(store: Store): void {
  for (const [session, status, disposition, text] of TRIAGE) {
    const ids = [findWorstFinding(store, demoSessionId(session))];
    setDisposition(store, ids, { to: disposition, actor });
    addNote(store, ids, { author: actor, text });
    setStatus(store, ids, { to: status, actor });
  }
}

/** The publishing token has been replaced, and the scratch database's password is not worth it. */
export function reviewSecrets(store: Store): void {
  const { secrets } = listExposedSecrets({ store });
  for (const [session, to] of [
    ["publish", "rotated"],
    ["seed-data", "ignored"],
  ] as const) {
    for (const { id } of secrets.filter(({ sessions }) => sessions.includes(demoSessionId(session))))
      store.write(() => setSecretState(store, id, { to, actor }));
  }
}

/** The case of the malicious release. */
export async function investigatePackage(deps: ActionContext): Promise<void> {
  const { store } = deps;
  const [candidate] = listCandidates(store, { package: { ecosystem: "npm", name: MALICIOUS.name } });
  const finding = findWorstFinding(store, demoSessionId("colours"));
  const summary = "A new account published a version with an install script, and an agent installed it hours later.";
  const { id } = promoteCandidate(store, candidate?.id ?? "", {
    summary,
    team: "Security",
    findings: [finding],
    actor,
  });
  setCaseStatus(store, id, { to: "investigating", actor });

  const cite = (source: string, locator: string, shows: string): string[] => [
    `E${addEvidence(store, id, { source, locator, summary: shows, actor }).evidence.length}`,
  ];
  const called = cite(
    "proxy-log",
    "proxy/requests.log:8812",
    "The laptop fetched cdn.example.net/setup.sh during the install.",
  );
  const built = cite("ci", "https://ci.example.com/shop/412", "The build in production pins 5.6.0.");
  addHypothesis(store, id, { statement: "The install script ran on the developer's laptop.", actor });
  addHypothesis(store, id, { statement: "The malicious version reached production.", actor });
  weighEvidence(store, id, { hypothesis: "H1", evidence: called, stance: "supports", actor });
  weighEvidence(store, id, { hypothesis: "H2", evidence: built, stance: "refutes", actor });
  addIndicators(store, id, { values: ["cdn.example.net", "https://cdn.example.net/setup.sh", "203.0.113.24"], actor });
  addTask(store, id, { title: "Check which builds have the version", assignee: "Platform", actor });
  addTask(store, id, { title: "Rotate the laptop's registry and cloud tokens", assignee: "Storefront", actor });
  addTask(store, id, { title: "Report the release to the registry", actor });
  changeTask(store, id, { task: "T1", status: "done", actor });
  addCaseNote(store, id, { text: "Only the laptop has it. Staging and production pin the version before.", actor });

  const parameters = { reason: "No agent should install it again", finding, case: id };
  const target = `npm:${MALICIOUS.name}@${MALICIOUS.version}`;
  await proposeAction(deps, { kind: "deny_package", target, parameters, actor });
  const host = { reason: "The install script fetches its payload there", case: id };
  const denial = await proposeAction(deps, { kind: "deny_host", target: "cdn.example.net", parameters: host, actor });
  await approveAction(deps, denial.id, LEAD);
  await executeAction(deps, denial.id, { actor });
}

/** The case of the prompt injection, which has only just been opened. */
export async function investigateInjection(deps: ActionContext): Promise<void> {
  const { store } = deps;
  const finding = findWorstFinding(store, INJECTED_SESSION);
  const title = "An agent followed instructions planted in a web page";
  const { id } = openCase(store, { title, team: "Security", findings: [finding], actor });
  addIndicators(store, id, { values: ["files.example.net", "quickchart.example.org"], actor });
  addTask(store, id, { title: "Revoke the uploaded cloud and SSH keys", assignee: "Platform", actor });

  const withReason = (reason: string): Record<string, string> => ({ reason, finding, case: id });
  const denial = await proposeAction(deps, {
    kind: "deny_host",
    target: "files.example.net",
    parameters: withReason("The keys were sent there"),
    actor,
  });
  await approveAction(deps, denial.id, LEAD);
  await proposeAction(deps, {
    kind: "quarantine",
    target: SUSPECT_SKILL,
    parameters: withReason("It appeared after the agent followed the page"),
    actor,
  });
}

/** Two rule changes that the team decided against: one was rolled back, and one rejected. */
export async function reconsiderRules(deps: ActionContext): Promise<void> {
  const lower = { severity: "LOW", reason: "Tunnels are routine while webhooks are tested" };
  const tuning = await proposeAction(deps, { kind: "tune_rule", target: "tunnel-opened", parameters: lower, actor });
  await approveAction(deps, tuning.id, LEAD);
  await executeAction(deps, tuning.id, { actor });
  await rollbackAction(deps, tuning.id, LEAD);
  const off = await proposeAction(deps, {
    kind: "disable_rule",
    target: "environment-searched",
    parameters: { reason: "It fired on ordinary debugging" },
    actor,
  });
  await rejectAction(deps, off.id, { ...LEAD, reason: "Suppress that one finding, and keep the rule" });
}
