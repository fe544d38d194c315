/** The parameters of every kind of action, as flags of `actions propose`. */
import type { ArgsDef } from "citty";
import { UsageError } from "../../base/mod.ts";
import { COMMON_PARAMETERS, listKinds } from "../../response/actions/mod.ts";
import { GLOBAL_FLAGS } from "./command-line.ts";

/** A flag for each parameter, unless its name is one of `taken` or a global flag. Such a parameter needs `--set`. */
export function parameterFlags(taken: ArgsDef): ArgsDef {
  const names = new Set([COMMON_PARAMETERS, ...listKinds().map(({ parameters }) => parameters)].flatMap(Object.keys));
  return Object.fromEntries(
    [...names]
      .map((name) => [name.replaceAll("_", "-"), { type: "string", valueHint: "VALUE", description: describe(name) }])
      .filter(([flag]) => !(String(flag) in { ...taken, ...GLOBAL_FLAGS })),
  );
}

function describe(parameter: string): string {
  const common: Record<string, string | undefined> = COMMON_PARAMETERS;
  const kinds = listKinds().filter(({ parameters }) => parameter in parameters);
  const description = kinds.length === 1 ? `: ${kinds[0]?.parameters[parameter]}` : "";
  return common[parameter] ?? `For ${kinds.map(({ kind }) => kind).join(", ")}${description}`;
}

/** Collects the parameters that were given as one of `flags`, or in `--set NAME=VALUE,...`. */
export function parseParameters(
  args: Record<string, unknown> & { set?: string },
  flags: ArgsDef,
): Record<string, string> {
  // A value may hold commas, so a comma starts another pair only if a name and `=` follow it.
  const fromSet = (args.set?.split(/,(?=[A-Za-z][\w-]*=)/) ?? []).map((pair): [string, unknown] => {
    const [, name, value] = /^([A-Za-z][\w-]*)=(.*)$/s.exec(pair) ?? [];
    if (!name) throw new UsageError(`Cannot use "${pair}" for --set: it takes NAME=VALUE.`);
    return [name, value];
  });
  const fromFlags = Object.keys(flags).map((flag): [string, unknown] => [flag, args[flag]]);
  const given = [...fromFlags, ...fromSet].filter((pair): pair is [string, string] => typeof pair[1] === "string");
  const twice = given.find(([name], at) => given.findIndex(([other]) => other === name) !== at);
  if (twice) throw new UsageError(`${twice[0]} is given twice.`);
  return Object.fromEntries(given);
}
