import type { ArgsDef, CommandDef, ParsedArgs } from "citty";
import type { Context } from "./context.ts";
import type { Result } from "./result.ts";

interface Tool<Args extends ArgsDef> {
  description: string;
  args?: Args;
  /** Returns its `Result`, unless it has printed as it went. `args._` holds all the positional arguments. */
  run(args: ParsedArgs<Args>, context: Context): Result | undefined | Promise<Result | undefined>;
}

/** A citty command whose `run` is handed a `Context`. */
export function defineTool<const Args extends ArgsDef>({ description, args, run }: Tool<Args>): CommandDef {
  return { meta: { description }, args, run: (call) => run(call.args as ParsedArgs<Args>, call.data as Context) };
}
