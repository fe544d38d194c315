/**
 * Walks a shell script as if it ran, without running anything. Every branch is taken and every loop item visited,
 * since the transcript does not say which were.
 */

import {
  type Assignment,
  type Command,
  type CompoundList,
  type For,
  type Function as FunctionNode,
  type ParsedScript,
  parse,
  type Select,
  type Statement,
  type While,
} from "unbash";
import { LIMITS } from "../../../base/mod.ts";
import { loopItems } from "../limits.ts";
import { type Call, emit, emitOpaque, type Scope, subshell } from "../state.ts";
import { UNKNOWN } from "../value-taint.ts";
import { spend } from "../work-budget.ts";
import { type ExpansionContext, expandFields, expandText, expandWithin } from "./expand.ts";
import { applyRedirects, readFrom, writeOutput } from "./redirects.ts";
import { checksVariables, markVariablesChecked, noteFileTest } from "./variable-checks.ts";
import { knownVariable, setVariable } from "./variables.ts";

type Node = Statement["command"] | Statement | CompoundList;

const QUOTED_TILDE = /^(?:'~\/?'|"~\/?"|\\~)\/?$/;

function expansionContext(scope: Scope, stdin: string): ExpansionContext {
  return { scope, stdin, substitute };
}

function substitute(scope: Scope, script: ParsedScript, stdin: string): string {
  return runScript(subshell(scope), script, stdin);
}

function assign(context: ExpansionContext, assignment: Assignment, into: Scope): void {
  const { name, value } = assignment;
  const before = assignment.append ? (knownVariable(context.scope, name) ?? []) : [];
  if (value.type === "ArrayValue") {
    setVariable(into, name, [...before, ...value.elements.flatMap((word) => expandFields(context, word))]);
  } else {
    setVariable(into, name, [(before[0] ?? "") + expandText(context, value)]);
  }
}

function expandAlias(context: ExpansionContext, { name, value }: Assignment): string {
  return `${name}=${value.type === "ArrayValue" ? "" : expandText(context, value)}`;
}

function runCommand(scope: Scope, command: Command, piped: string): string {
  const context = expansionContext(scope, piped);
  const argv = command.name ? expandFields(context, command.name) : [];
  for (const argument of command.args) {
    // The parser takes the definition of an alias for that of a variable.
    if (argument.type === "Assignment" && argv[0] === "alias") argv.push(expandAlias(context, argument));
    else if (argument.type === "Assignment") assign(context, argument, scope);
    // A quoted tilde is a file of that name, and quoting it is the safe way to remove one.
    else if (argv[0] === "rm" && QUOTED_TILDE.test(argument.text)) argv.push("./~");
    else for (const field of expandFields(context, argument)) argv.push(field);
  }
  if (checksVariables(argv)) markVariablesChecked(scope);
  noteFileTest(scope, argv);
  // Assignments in front of a program apply only to it. On their own, they set the shell's variables.
  const assignments = command.prefix.filter((item) => item.type === "Assignment");
  const own = assignments.length > 0 && argv.length > 0 && argv[0] !== "read" ? subshell(scope) : scope;
  for (const assignment of argv[0] === "read" ? [] : assignments) assign(context, assignment, own);
  if (command.redirects.length === 0)
    return argv.length === 0 ? "" : scope.state.dispatcher.analyseProgram(own, argv, piped);

  const table = applyRedirects(context, command.redirects);
  if (argv.length === 1 && argv[0] === "exec") {
    for (const [number, descriptor] of table) scope.descriptors.set(number, descriptor);
    return "";
  }
  const site = { scope, program: argv[0]?.slice(argv[0].lastIndexOf("/") + 1) ?? "" };
  const stdin = readFrom(site, table.get(0), piped);
  // `$(<file)` is the file's content.
  const bare = table.has(0) ? stdin : "";
  return writeOutput(site, table, argv.length === 0 ? bare : scope.state.dispatcher.analyseProgram(own, argv, stdin));
}

function runFor(scope: Scope, loop: For | Select, stdin: string): string {
  const context = expansionContext(scope, stdin);
  const items = loop.wordlist ? loop.wordlist.flatMap((word) => expandFields(context, word)) : scope.positional;
  let output = "";
  for (const item of items.length > 0 ? items : [UNKNOWN]) {
    setVariable(scope, loop.name.value, [item]);
    output += runNode({ ...scope, inLoop: true }, loop.body, stdin);
  }
  return output;
}

function runWhile(scope: Scope, loop: While, stdin: string): string {
  const lines = loopItems({ scope, program: "" }, stdin.trimEnd().split("\n"));
  const inner = { ...scope, inLoop: true };
  return lines.map((line) => runNode(inner, loop.clause, line) + runNode(inner, loop.body, "")).join("");
}

function defineFunction(scope: Scope, node: FunctionNode): void {
  let running = false;
  let calledItself = 0;
  scope.commands.set(node.name.value, (call: Call) => {
    if (running) {
      calledItself++;
      return UNKNOWN;
    }
    running = true;
    calledItself = 0;
    const output = runNested({ ...call.scope, positional: call.args }, [node.body], call.stdin);
    running = false;
    const [first] = node.body.type === "BraceGroup" || node.body.type === "Subshell" ? node.body.body.commands : [];
    if (calledItself > 1 && first?.background)
      emit(call, { kind: "execute", target: node.name.value, class: ["fork-bomb"] });
    return output;
  });
}

function runAll(scope: Scope, nodes: readonly (Node | undefined)[], stdin: string): string {
  let output = "";
  for (const node of nodes) if (node) output += runNode(scope, node, stdin);
  return output;
}

function runBranches(scope: Scope, nodes: readonly (Node | undefined)[], stdin: string): string {
  scope.branchDepth++;
  const output = runAll(scope, nodes, stdin);
  scope.branchDepth--;
  return output;
}

function runNode(scope: Scope, node: Node, stdin: string): string {
  if (node.type === "Statement") return runNode(scope, node.command, stdin);
  spend(scope.state, 1 + stdin.length / 1024);
  switch (node.type) {
    case "Command":
      return runCommand(scope, node, stdin);
    case "Pipeline":
      // A `cd` in one stage does not affect the others. Variables are shared, as they are with zsh's last stage.
      return node.commands.reduce(
        (text, stage) => runNode(node.commands.length > 1 ? { ...scope } : scope, stage, text),
        stdin,
      );
    case "AndOr":
      return runAll(scope, node.commands.slice(0, 1), stdin) + runBranches(scope, node.commands.slice(1), stdin);
    case "CompoundList":
      return runAll(scope, node.commands, stdin);
    case "Subshell":
      return runNested(subshell(scope), [node.body], stdin);
    case "BraceGroup":
    case "ArithmeticFor":
    case "Coproc":
      return runNode(scope, node.body, stdin);
    case "If":
      return runBranches(
        scope,
        [node.clause, node.then, ...node.elif.flatMap((branch) => [branch.clause, branch.then]), node.else],
        stdin,
      );
    case "Case":
      expandText(expansionContext(scope, stdin), node.word);
      return runBranches(
        scope,
        node.items.map((item) => item.body),
        stdin,
      );
    case "For":
    case "Select":
      return runFor(scope, node, stdin);
    case "While":
      return runWhile(scope, node, stdin);
    case "Function":
      defineFunction(scope, node);
      return "";
    case "Redirected": {
      const site = { scope, program: "" };
      const table = applyRedirects(expansionContext(scope, stdin), node.redirects);
      return writeOutput(site, table, runNode(scope, node.command, readFrom(site, table.get(0), stdin)));
    }
    default:
      markVariablesChecked(scope);
      expandWithin(expansionContext(scope, stdin), node);
      return "";
  }
}

function runNested(scope: Scope, nodes: readonly Node[], stdin: string): string {
  if (scope.depth > LIMITS.nesting) {
    emitOpaque({ scope, program: "" }, "limit", `more than ${LIMITS.nesting} levels of nesting`);
    return UNKNOWN;
  }
  scope.depth++;
  const output = runAll(scope, nodes, stdin);
  scope.depth--;
  return output;
}

function runScript(scope: Scope, script: ParsedScript, stdin: string): string {
  const [error] = script.errors ?? [];
  if (error)
    emitOpaque({ scope, program: "" }, /depth/.test(error.message) ? "limit" : "syntax", error.message.slice(0, 80));
  return runNested(scope, script.commands, stdin);
}

/** Analyses shell source in the given shell, and returns what it would print. */
export function interpret(scope: Scope, source: string, stdin: string): string {
  let output = "";
  // Another shell may accept what Bash does not, so the analysis continues after a statement that cannot be parsed.
  for (let rest = source; ; spend(scope.state, 8 + rest.length / 256)) {
    const script = parse(rest);
    output += runScript(scope, script, stdin);
    const stop = script.errors?.[0] ? Math.max(script.errors[0].pos, script.commands.at(-1)?.end ?? 0) : rest.length;
    const next = rest.slice(stop).search(/[;&\n]/);
    if (next < 0) return output;
    rest = rest.slice(stop + next + 1);
  }
}
