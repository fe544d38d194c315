/** What the policy's executors share: a plan is a list of items of one file, each with its value before and after. */
import { lockBeside } from "../../../../db/mod.ts";
import { formatTime, ProblemError } from "../../../base/mod.ts";
import type { Plan } from "../../../contracts/mod.ts";
import {
  APPROVED_FILE,
  type Item,
  type ItemChange,
  type ItemName,
  type ItemValue,
  isSameValue,
  itemValue,
  type LoadedPolicy,
  loadPolicy,
  ruleDigest,
  writeItems,
} from "../../../detection/rules/mod.ts";
import { expectPolicyChange, reviewPolicy } from "../../../findings/mod.ts";
import type { ActionRequest, Executor, Job, Standing, Surroundings } from "../executor.ts";
import { refusing } from "../refusal.ts";

export interface Edit extends ItemChange {
  /** What `config.toml` says of the same item. */
  beneath: ItemValue | null;
  /** A hash of the rule that it switches or tunes, as written. */
  rule?: string;
}

export interface Edits {
  edits: Edit[];
}

/** A plan whose `items` are as they should become. */
export interface Draft extends Omit<Plan, "detail"> {
  items: Item[];
}

interface Definition extends Pick<Executor, "kind" | "class" | "summary" | "parameters"> {
  draft(request: ActionRequest, around: Surroundings & { loaded: LoadedPolicy }): Draft | Promise<Draft>;
}

export function approvedItem(part: Item["part"], name: string, value: ItemValue): Item {
  return { file: APPROVED_FILE, part, name, value };
}

function beneathOf({ items }: LoadedPolicy, item: ItemName): ItemValue | null {
  return itemValue(items, { ...item, file: "config.toml" });
}

function ruleOf({ written }: LoadedPolicy, { part, name }: ItemName): string | undefined {
  const found = part === "switches" || part === "tunings" ? written.find(({ rule }) => rule.id === name) : undefined;
  return found && ruleDigest(found.rule);
}

/** An item names the action that wrote it, so that the same value from a later action is still a later change. */
function stamped({ file, after }: Edit, id: string, since: unknown): ItemValue | null {
  return after && (file === APPROVED_FILE ? { ...after, action: id, since } : { ...after, action_id: id });
}

function standingOf({ id, detail }: Job<Edits>, loaded: LoadedPolicy): Standing {
  const states = new Set<"before" | "after">();
  for (const edit of detail.edits) {
    const now = itemValue(loaded.items, edit);
    if (isSameValue(now, edit.before)) states.add("before");
    else if (isSameValue(now, stamped(edit, id, now?.since))) states.add("after");
    else {
      const writer = now?.action_id ?? (edit.file === APPROVED_FILE ? now?.action : undefined);
      const by = writer && writer !== id ? `, last by ${writer}` : "";
      return { state: "changed", reason: `${edit.name} was ${now ? "changed" : "removed"} in ${edit.file}${by}` };
    }
    // Only before: an upgrade of the rule must not stand in the way of a rollback.
    if (!states.has("after") && ruleOf(loaded, edit) !== edit.rule) {
      return { state: "changed", reason: `the rule ${edit.name} was rewritten or removed` };
    }
    if (!isSameValue(beneathOf(loaded, edit), edit.beneath)) {
      return { state: "changed", reason: `${edit.name} was changed in config.toml` };
    }
  }
  const [only = "before", second] = states;
  return { state: second ? "partial" : only };
}

async function write(job: Job<Edits>, wanted: (edit: Edit) => ItemValue | null): Promise<void> {
  const { store, config, actor } = job;
  // The scan's lock, so that no scan works from a policy that has just been replaced.
  using _lock = await lockBeside(store, "scan", () => undefined);
  const loaded = await loadPolicy(config.dataDir);
  const standing = standingOf(job, loaded);
  if (standing.state === "changed") throw new ProblemError("invalid_transition", standing.reason);
  // Edits by hand that no scan has seen yet are not this action's.
  reviewPolicy(store, loaded);
  const items = job.detail.edits.map((edit) => ({
    file: edit.file,
    part: edit.part,
    name: edit.name,
    value: wanted(edit),
  }));
  expectPolicyChange(store, { actor, items });
  try {
    writeItems(config.dataDir, items);
  } finally {
    reviewPolicy(store, await loadPolicy(config.dataDir));
  }
}

export function policyExecutor({ draft, ...described }: Definition): Executor<Edits> {
  const filesOf = ({ detail }: Job<Edits>): string => [...new Set(detail.edits.map(({ file }) => file))].join();
  return {
    ...described,
    async plan(request, around) {
      const loaded = await loadPolicy(around.config.dataDir);
      const { items, ...plan } = await refusing(() => draft(request, { ...around, loaded }));
      const edits = items.map(({ value, ...item }) => {
        const basis = { beneath: beneathOf(loaded, item), rule: ruleOf(loaded, item) };
        return { ...item, ...basis, before: itemValue(loaded.items, item), after: value };
      });
      return { ...plan, detail: { edits } };
    },
    inspect: async (job) => standingOf(job, await loadPolicy(job.config.dataDir)),
    async execute(job) {
      await write(job, (edit) => stamped(edit, job.id, formatTime(Date.now())));
      return `Changed ${filesOf(job)}; the next scan follows it`;
    },
    async rollback(job) {
      await write(job, ({ before }) => before);
      return `Took its change out of ${filesOf(job)}; the next scan follows that`;
    },
  };
}
