/** The registry of executors. To add a kind of action, write its `Executor` in a new file and list it here. */
import type { Executor } from "../executor.ts";
import { disclose } from "./disclose/disclose.ts";
import { holdDeployment } from "./hold-deployment.ts";
import { openCaseAction } from "./open-case.ts";
import { denyHost } from "./policy/deny-host.ts";
import { denyPackage } from "./policy/deny-package.ts";
import { suppress, unsuppress } from "./policy/suppress.ts";
import { disableRule, enableRule } from "./policy/switch-rule.ts";
import { trustHost, trustPath } from "./policy/trust.ts";
import { tuneRule } from "./policy/tune-rule.ts";
import { publish } from "./publish/publish.ts";
import { quarantine } from "./quarantine/quarantine.ts";
import { requireApprovals } from "./require-approvals.ts";
import { runArtifact } from "./run-artifact/run-artifact.ts";
import { watch } from "./watch.ts";

/** The command line's flags and help, the API and the dashboard all list the kinds from here, in this order. */
export const EXECUTORS: readonly Executor[] = [
  suppress,
  unsuppress,
  disableRule,
  enableRule,
  tuneRule,
  trustHost,
  trustPath,
  denyPackage,
  denyHost,
  watch,
  publish,
  disclose,
  quarantine,
  runArtifact,
  holdDeployment,
  requireApprovals,
  openCaseAction,
];

export { joinBytes, listNames, removeTree } from "./files.ts";
export { caseOpenedBy } from "./open-case.ts";
export { findRule } from "./policy/find-rule.ts";
export { coverFinding, DEFAULT_SUPPRESSION_PERIOD, suppressionsIn } from "./policy/suppress.ts";
export { matchesFingerprint, moveTree, readTree } from "./quarantine/tree.ts";
export { sandboxCommand } from "./run-artifact/sandbox-command.ts";
