/** Flags that mean the same to most tools that manage data. */
import { flagValues, type ParsedArgs } from "../../programs/args.ts";

/** The flags whose value says which account, project or environment is meant. */
export const SCOPE_FLAGS = `--profile --project --project-id --project-ref --project-name --context --kube-context --kubeconfig --namespace
  --env --environment --stage --app --resource-group --subscription --account --org --team --scope --workspace --stack --config
  --cluster --instance --endpoint-url --endpoint --host --server --settings`;
const DRY_RUN = /^--?(?:dry-?run|what-?if|pretend|preview(?:-only)?|simulate|noop|generate-cli-skeleton)(?:=(.*))?$/i;

/** `--dry-run=none` and `--dry-run=false` are real runs. The last such flag wins. */
export function isDryRun(args: readonly string[]): boolean {
  const last = args.findLast((arg) => DRY_RUN.test(arg) || arg === "--no-dry-run");
  return last !== undefined && last !== "--no-dry-run" && !/=(?:none|false|0|no)$/i.test(last);
}

export function isConfirmed(args: readonly string[]): boolean {
  return args.some((arg) =>
    /^(?:-[yf]|--?(?:yes|force|confirm|auto-approve|skip-confirm\w*|no-prompt))(?:=(?!false)|$)/.test(arg),
  );
}

export function scopeHints(args: ParsedArgs, shortFlags = ""): string {
  return [...flagValues(args, SCOPE_FLAGS), ...flagValues(args, shortFlags)].join(" ");
}
