/** What a name or a member stands for in an inline program: a variable, the environment, the input or the arguments. */
import { ENVIRONMENT } from "../credentials.ts";
import { variableValue } from "../shell/variables.ts";
import { placeholder, UNKNOWN } from "../value-taint.ts";
import type { Script, Value } from "./value.ts";

export const ENVIRONMENT_NAME = /^(?:(?:os\.)?environ|(?:process|Bun)\.env|[$%]?_?ENV)$/;
const MAX_NAME = 120;

export function resolveName(script: Script, name: string): Value {
  const known = script.variables.get(name);
  if (known) return known;
  if (ENVIRONMENT_NAME.test(name)) return { name, text: placeholder(script.call.scope.state, [ENVIRONMENT]) };
  if (/^(?:(?:sys|process)\.stdin|STDIN)$/.test(name)) return { name, text: script.call.stdin };
  if (/^(?:sys|process)\.argv$|^[$@]?ARGV$/.test(name))
    return { name, text: script.call.scope.positional.join(" ") || UNKNOWN };
  if (/^(?:sys\.executable|process\.execPath)$/.test(name)) return { name, text: name[0] === "s" ? "python" : "node" };
  if (/^Dir\.home$/.test(name)) return { name, text: script.call.scope.state.home };
  return { name, text: /^\d/.test(name) ? "" : UNKNOWN };
}

export function resolveMember(script: Script, owner: Value, property: string): Value {
  if (
    ENVIRONMENT_NAME.test(owner.name ?? "") &&
    !/^(?:get|items|copy|values|to_\w+|fetch|each|inspect)$/.test(property)
  ) {
    return { text: variableValue(script.call.scope, property) };
  }
  const listed = owner.items?.find((item) => item.key === property);
  if (listed) return { ...listed, key: undefined };
  const own = owner.name === undefined ? undefined : resolveName(script, `${owner.name}.${property}`);
  return own && own.text !== UNKNOWN ? own : { ...owner, name: `${owner.name ?? ""}.${property}`.slice(-MAX_NAME) };
}
