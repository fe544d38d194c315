/**
 * What the executors that edit the policy share. Their plan lists items of one policy file, each with its value before
 * and after.
 */
import { acquireLock } from "../../../../../db/mod.ts";
import { formatTime, ProblemError, SecopsError } from "../../../../base/mod.ts";
import type { Plan } from "../../../../contracts/mod.ts";
import {
  APPROVED_FILE,
  findItemValue,
  isSameValue,
  type LoadedPolicy,
  loadPolicy,
  type PolicyItem,
  type PolicyItemChange,
  type PolicyItemName,
  type PolicyItemValue,
  ruleDigest,
  writeItems,
} from "../../../../detection/rules/mod.ts";
import { expectPolicyChange, reviewPolicy } from "../../../../findings/mod.ts";
import { invalidRequest } from "../../errors.ts";
import type { ActionRequest, Executor, ExecutorContext, Job } from "../../executor.ts";
import { requireUnchanged, type TargetStatus, targetChanged } from "../../target-status.ts";

/** The warning for a change that can make a scan report more. */
export const FINDINGS_STAY = "Findings that a scan opens or regrades meanwhile stay after a rollback";

/** Stored in plans, so its fields cannot be renamed. */
export interface PolicyEdit extends PolicyItemChange {
  /** The same item's value in `config.toml`, which the edited file overrides. */
  beneath: PolicyItemValue | null;
  /** The hash of the rule that the edit switches or tunes, without any overrides. */
  rule?: string;
}

export interface PolicyEdits {
  edits: PolicyEdit[];
}

/** A plan with the policy items, at their new values, in place of its `detail`. */
export interface DraftPlan extends Omit<Plan, "detail"> {
  items: PolicyItem[];
}

interface PolicyExecutorDefinition extends Pick<Executor, "kind" | "class" | "summary" | "parameters"> {
  draft(request: ActionRequest, context: ExecutorContext & { loaded: LoadedPolicy }): DraftPlan | Promise<DraftPlan>;
}

export function approvedItem(part: PolicyItem["part"], name: string, value: PolicyItemValue): PolicyItem {
  return { file: APPROVED_FILE, part, name, value };
}

function valueInConfig({ items }: LoadedPolicy, item: PolicyItemName): PolicyItemValue | null {
  return findItemValue(items, { ...item, file: "config.toml" });
}

function hashOfEditedRule({ written }: LoadedPolicy, { part, name }: PolicyItemName): string | undefined {
  const found = part === "switches" || part === "tunings" ? written.find(({ rule }) => rule.id === name) : undefined;
  return found && ruleDigest(found.rule);
}

/**
 * Each item records the action that wrote it, so that a later action counts as a change even if it wrote the same
 * value.
 */
function withActionId({ file, after }: PolicyEdit, id: string, since: unknown): PolicyItemValue | null {
  return after && (file === APPROVED_FILE ? { ...after, action: id, since } : { ...after, action_id: id });
}

function inspectPolicy({ id, detail }: Job<PolicyEdits>, loaded: LoadedPolicy): TargetStatus {
  const states = new Set<"before" | "after">();
  for (const edit of detail.edits) {
    const now = findItemValue(loaded.items, edit);
    if (isSameValue(now, edit.before)) states.add("before");
    else if (isSameValue(now, withActionId(edit, id, now?.since))) states.add("after");
    else {
      const writer = now?.action_id ?? (edit.file === APPROVED_FILE ? now?.action : undefined);
      const by = writer && writer !== id ? `, last by ${writer}` : "";
      return targetChanged(`${edit.name} was ${now ? "changed" : "removed"} in ${edit.file}${by}`);
    }
    // The rule is compared only before execution, so that an upgrade of the rule cannot block a rollback.
    if (!states.has("after") && hashOfEditedRule(loaded, edit) !== edit.rule) {
      return targetChanged(`the rule ${edit.name} was rewritten or removed`);
    }
    if (!isSameValue(valueInConfig(loaded, edit), edit.beneath)) {
      return targetChanged(`${edit.name} was changed in config.toml`);
    }
  }
  const [only = "before", second] = states;
  return { state: second ? "partial" : only };
}

async function writeEdits(
  job: Job<PolicyEdits>,
  newValue: (edit: PolicyEdit) => PolicyItemValue | null,
): Promise<void> {
  const { store, config, actor } = job;
  // Takes the scan's lock, so that no scan works from a policy that has just been replaced.
  using _lock = await acquireLock(store, "scan", () => undefined);
  const loaded = await loadPolicy(config.dataDir);
  requireUnchanged(inspectPolicy(job, loaded));
  // First records any manual edits that no scan has seen yet, so that they are not taken for this action's.
  reviewPolicy(store, loaded);
  const items = job.detail.edits.map((edit) => ({
    file: edit.file,
    part: edit.part,
    name: edit.name,
    value: newValue(edit),
  }));
  expectPolicyChange(store, { actor, items });
  try {
    writeItems(config.dataDir, items);
  } finally {
    reviewPolicy(store, await loadPolicy(config.dataDir));
  }
}

/** Whatever stops a policy change from being drafted is `invalid_request`, even a target that cannot be found. */
async function asInvalidRequest<Value>(work: () => Value | Promise<Value>): Promise<Value> {
  try {
    return await work();
  } catch (error) {
    const hasOwnCode = error instanceof ProblemError && error.code !== "not_found";
    throw error instanceof SecopsError && !hasOwnCode ? invalidRequest(error.message) : error;
  }
}

export function policyExecutor({ draft, ...description }: PolicyExecutorDefinition): Executor<PolicyEdits> {
  const editedFiles = ({ detail }: Job<PolicyEdits>): string =>
    [...new Set(detail.edits.map(({ file }) => file))].join();
  return {
    ...description,
    async plan(request, context) {
      const loaded = await loadPolicy(context.config.dataDir);
      const { items, ...plan } = await asInvalidRequest(() => draft(request, { ...context, loaded }));
      const edits = items.map(({ value, ...item }) => {
        const basis = { beneath: valueInConfig(loaded, item), rule: hashOfEditedRule(loaded, item) };
        return { ...item, ...basis, before: findItemValue(loaded.items, item), after: value };
      });
      return { ...plan, detail: { edits } };
    },
    inspect: async (job) => inspectPolicy(job, await loadPolicy(job.config.dataDir)),
    async execute(job) {
      await writeEdits(job, (edit) => withActionId(edit, job.id, formatTime(Date.now())));
      return `Changed ${editedFiles(job)}; the next scan follows it`;
    },
    async rollback(job) {
      await writeEdits(job, ({ before }) => before);
      return `Took its change out of ${editedFiles(job)}; the next scan follows that`;
    },
  };
}
