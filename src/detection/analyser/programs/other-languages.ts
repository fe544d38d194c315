/** Notes code in a language that the analyser does not read, so that a scan can say what it did not understand. */
import { type Call, emitOpaque } from "../state.ts";
import { indexByName } from "../word-lists.ts";

/** Each interpreter's language, and the flag after which it takes code. */
const INTERPRETERS = indexByName<[language: string, flag: RegExp]>({
  "pwsh powershell": ["PowerShell", /^-(?:c|com\w*|e|ec|enc\w*|f|file)$|\.ps1$/i],
  cmd: ["Windows batch", /^\/{1,2}[ck]$/i],
  "r rscript": ["R", /^-e$/],
  julia: ["Julia", /^(?:-[eE]|--eval)$/],
  expect: ["Tcl", /^-c$/],
  groovy: ["Groovy", /^-e$/],
  elixir: ["Elixir", /^(?:-e|--eval)$/],
  erl: ["Erlang", /^-eval$/],
  swift: ["Swift", /^-e$/],
});
const CMDLET =
  /^(?:add|clear|compress|convert(?:to|from)|copy|expand|export|foreach|get|import|invoke|move|new|out|register|remove|rename|select|set|start|stop|test|where|write)-(?:\w*item\w*|content|archive|object|process|service|location|path|string|file|host|output|command|expression|web\w+|restmethod|json|module|scheduled\w+|\w+preference|executionpolicy|credential)$/;

export function noteOtherLanguage(call: Call): void {
  const [language, flag] = INTERPRETERS.get(call.program) ?? [];
  if (language === undefined) {
    if (call.program.includes("-") && CMDLET.test(call.program)) emitOpaque(call, "language", "PowerShell");
    return;
  }
  const readsInput = call.stdin.trim() !== "" && call.args.every((arg) => arg.startsWith("-"));
  if (readsInput || call.args.some((arg) => flag?.test(arg))) emitOpaque(call, "language", language);
}
