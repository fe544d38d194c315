/** Applies a `sed` script to a text, for the commands whose result is certain. */

const MAX_COMMANDS = 32;
const MAX_LENGTH = 1 << 20;
/** The most steps that the patterns of one script may take at their worst. */
const MAX_STEPS = 2e7;
const ADDRESS = String.raw`\d+|\$|\/(?:\\.|[^/\\\n]){1,400}\/`;
const RANGE = new RegExp(String.raw`^[\s;]*(?:(${ADDRESS})(?:,(${ADDRESS}))?)?\s*(!?)\s*`);
const SUBSTITUTE =
  /^s([^\w\s\\])((?:\\.|(?!\1)[^\\\n]){1,400})\1((?:\\[\s\S]|(?!\1)[^\\\n]){0,4000})\1([gIi]{0,2})(?=[\s;]|$)/;
const OTHER = /^(?:d(?=[\s;]|$)|([aic])\\?\s*((?:\\\n|.)+))/;
const CLASSES: Record<string, string> = {
  space: "\\s",
  blank: " \\t",
  digit: "\\d",
  alpha: "A-Za-z",
  alnum: "A-Za-z\\d",
};

interface Run {
  extended: boolean;
  lines: string[];
  steps: number;
}

function readEscapes(text: string): string {
  return text.replace(/\\([\s\S])/g, (_, letter: string) => ({ n: "\n", t: "\t" })[letter] ?? letter);
}

/** The pattern is the agent's, so one that could take long on these lines is refused. */
function compile(run: Run, pattern: string, flags = ""): RegExp {
  const named = pattern.replace(/\[:(\w+):\]/g, (all, name: string) => CLASSES[name] ?? all);
  const source = run.extended
    ? named
    : named.replace(/\[\^?\]?[^\]]*\]|\\[\s\S]|[(){}|+?]/g, (token) =>
        token.length === 1 ? `\\${token}` : token.replace(/^\\([(){}|+?])/, "$1"),
      );
  const syntax = source.replace(/\\[^\d<>]|\[\^?[^\]]+\]/g, "x");
  if (/\)[*+{]|\\|\(\?|\[/.test(syntax) || source.includes("[:")) throw new SyntaxError("Not a simple pattern");
  const count = (operators: RegExp): number => syntax.match(operators)?.length ?? 0;
  const [loops, choices] = [count(/[*+{]/g), count(/[|?]/g)];
  for (const { length } of run.lines) run.steps += ((length + 1) ** (loops + 1) * 2 ** choices) / (loops + 1) ** 2;
  if (run.steps > MAX_STEPS) throw new SyntaxError("Too slow a pattern");
  return new RegExp(source, flags);
}

function selectLines(run: Run, first: string | undefined, last: string | undefined): boolean[] {
  const test = (address: string): ((line: string, index: number) => boolean) => {
    const pattern = address[0] === "/" ? compile(run, address.slice(1, -1)) : undefined;
    return (line, index) => pattern?.test(line) ?? index + 1 === (address === "$" ? run.lines.length : Number(address));
  };
  if (first === undefined) return run.lines.map(() => true);
  const [starts, ends] = [test(first), last === undefined ? undefined : test(last)];
  let isOpen = false;
  return run.lines.map((line, index) => {
    const isSelected = isOpen || starts(line, index);
    isOpen = isSelected && ends !== undefined && !((isOpen || last?.[0] !== "/") && ends(line, index));
    return isSelected;
  });
}

function substitution(
  run: Run,
  [, , pattern = "", replacement = "", flags = ""]: RegExpExecArray,
): (line: string) => string[] {
  if (/\\[A-Za-mo-su-z]/.test(replacement) || (run.extended && /\$[\d&{]/.test(replacement)))
    throw new SyntaxError("Not plain text");
  const expression = compile(run, pattern, flags.toLowerCase());
  const expand = (...groups: string[]): string => {
    const text = replacement.replace(/&|\\[\s\S]/g, (token) =>
      token === "&" ? (groups[0] ?? "") : /\d/.test(token) ? (groups[Number(token[1])] ?? "") : readEscapes(token),
    );
    run.steps += text.length * 20;
    if (run.steps > MAX_STEPS) throw new SyntaxError("Too long a result");
    return text;
  };
  return (line) => [line.replace(expression, expand)];
}

function insertion([, verb, text = ""]: RegExpExecArray): (line: string) => string[] {
  const added = readEscapes(text);
  return (line) => (verb === "a" ? [line, added] : verb === "i" ? [added, line] : verb === "c" ? [added] : []);
}

/** Undefined if the script has a command or a pattern that is not followed. */
export function runSed(script: string, text: string, extended: boolean): string | undefined {
  const run: Run = { extended, lines: text.replace(/\n$/, "").split("\n"), steps: 0 };
  let rest = script;
  let hasResized = false;
  try {
    for (let count = 0; /[^\s;]/.test(rest); count++) {
      const [range = "", first, last, negated] = RANGE.exec(rest) ?? [];
      rest = rest.slice(range.length);
      const substitute = SUBSTITUTE.exec(rest);
      const command = substitute ?? OTHER.exec(rest);
      // Each command is applied to all lines in turn, so line numbers hold only until one is added or deleted.
      if (!command || count >= MAX_COMMANDS || (hasResized && /^[\d$]/.test(first ?? ""))) return undefined;
      const selected = selectLines(run, first, last);
      const change = substitute ? substitution(run, substitute) : insertion(command);
      run.lines = run.lines.flatMap((line, index) => (selected[index] === !negated ? change(line) : [line]));
      if (run.lines.reduce((sum, { length }) => sum + length + 1, 0) > MAX_LENGTH) return undefined;
      hasResized ||= !substitute;
      rest = rest.slice(command[0].length);
    }
  } catch {
    return undefined;
  }
  return script.trim() === "" ? undefined : `${run.lines.join("\n")}\n`;
}
