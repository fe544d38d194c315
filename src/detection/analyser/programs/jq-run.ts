/** Applies a jq filter to a document, for the filters that settings are edited with: assignments, `del` and merges. */
import { fieldsOf, isFields, parseJson } from "../../../base/mod.ts";

const MAX_TOKENS = 2048;
const MAX_STEPS = 200_000;
const TOKEN = /"(?:[^"\\]|\\.)*"?|\.?[A-Za-z_]\w*|\d+(?:\.\d+)?|(?:\/\/|[|+*])=?|\S/g;

type Path = (string | number)[];

/** `paths` is there if the filter names places in its input, which can then be assigned to or deleted. */
interface Filter {
  value(input: unknown): unknown;
  paths?(input: unknown): Path[];
}

function refuse(): never {
  throw new SyntaxError("Not a filter that is followed");
}

function getAt(value: unknown, path: Path): unknown {
  return path.reduce<unknown>((inner, key) => (Object.hasOwn(Object(inner), key) ? Object(inner)[key] : null), value);
}

/** A copy with one place changed, or removed if the new value is undefined. */
function setAt(value: unknown, [key, ...rest]: Path, fresh: unknown): unknown {
  if (key === undefined) return fresh;
  if (fresh === undefined && !Object.hasOwn(Object(value), key)) return value;
  const inner = setAt(getAt(value, [key]), rest, fresh);
  if (typeof key === "string") {
    if (value !== null && !isFields(value)) refuse();
    return Object.fromEntries(
      Object.entries({ ...fieldsOf(value), [key]: inner }).filter(([, item]) => item !== undefined),
    );
  }
  const list = value ?? [];
  if (!Array.isArray(list) || key < 0 || key > list.length) refuse();
  return inner === undefined ? list.toSpliced(key, 1) : list.toSpliced(key, 1, inner);
}

function combine(operator: string, left: unknown, right: unknown): unknown {
  if (operator === "//") return left === null || left === false ? right : left;
  if (operator === "+" && (left === null || right === null)) return left ?? right;
  if (operator === "+" && Array.isArray(left) && Array.isArray(right)) return [...left, ...right];
  if (!isFields(left) || !isFields(right)) refuse();
  const merged = Object.entries(right).map(([key, value]) => [
    key,
    operator === "*" && isFields(left[key]) && isFields(value) ? combine("*", left[key], value) : value,
  ]);
  return { ...left, ...Object.fromEntries(merged) };
}

function parseFilter(tokens: string[]): Filter {
  let steps = 0;
  const take = (wanted: string): boolean => tokens[0] === wanted && tokens.shift() !== undefined;
  /** Values share their parts, so a few steps could build one that is too large to print. */
  const counted = <T>(value: T): T => {
    steps += 1 + (JSON.stringify(value)?.length ?? 0) / 64;
    return steps > MAX_STEPS ? refuse() : value;
  };

  function list<T>(close: string, item: () => T): T[] {
    const items: T[] = [];
    while (!take(close)) {
      items.push(item());
      if (!take(",") && tokens[0] !== close) refuse();
    }
    return items;
  }

  function literal(): unknown {
    const value = parseJson(take("-") ? `-${tokens.shift()}` : (tokens.shift() ?? ""));
    return value === undefined ? refuse() : value;
  }

  function path(): Filter {
    // An undefined key stands for `[]`.
    const keys: unknown[] = [];
    for (let token = tokens[0] ?? ""; /^[.[?]/.test(token); token = tokens[0] ?? "") {
      tokens.shift();
      if (token === "[") keys.push(list("]", literal)[0]);
      else if (token.length > 1) keys.push(token.slice(1));
      else if (token === "." && tokens[0]?.startsWith('"')) keys.push(literal());
    }
    const step = (input: unknown, at: Path, key: unknown): Path[] => {
      const inner = getAt(input, at);
      if (key === undefined)
        return (Array.isArray(inner) ? [...inner.keys()] : Object.keys(fieldsOf(inner))).map((name) => [...at, name]);
      return [
        [...at, typeof key === "number" ? (key < 0 && Array.isArray(inner) ? inner.length + key : key) : String(key)],
      ];
    };
    const paths = (input: unknown): Path[] =>
      keys.reduce<Path[]>((found, key) => found.flatMap((at) => step(input, at, key)), [[]]);
    return { paths, value: (input) => (keys.includes(undefined) ? refuse() : getAt(input, paths(input)[0] ?? [])) };
  }

  function member(): [string, Filter] {
    const key = tokens[0]?.startsWith('"') ? String(literal()) : (tokens.shift() ?? "");
    if (key === "(") refuse();
    return [key, take(":") ? operation() : { value: (input) => getAt(input, [key]) }];
  }

  function term(): Filter {
    if (tokens[0]?.startsWith(".")) return path();
    if (take("(")) {
      const [inner, ...more] = list(")", pipeline);
      return inner && more.length === 0 ? inner : refuse();
    }
    if (take("[")) {
      const items = list("]", operation);
      return { value: (input) => counted(items.map((item) => item.value(input))) };
    }
    if (take("{")) {
      const members = list("}", member);
      return { value: (input) => counted(Object.fromEntries(members.map(([key, item]) => [key, item.value(input)]))) };
    }
    if (take("del") && take("(")) {
      const targets = list(")", term);
      // Later items go first, so that the indexes of the earlier ones still hold.
      const order = (a: Path, b: Path): number => b.join("/").localeCompare(a.join("/"), "en", { numeric: true });
      const places = (input: unknown): Path[] => targets.flatMap(({ paths = refuse }) => paths(input)).sort(order);
      return { value: (input) => places(input).reduce((whole, at) => counted(setAt(whole, at, undefined)), input) };
    }
    const value = literal();
    return { value: () => value };
  }

  function operation(): Filter {
    const left = term();
    const operator = /^(?:\+|\*|\/\/)$/.test(tokens[0] ?? "") ? tokens.shift() : undefined;
    if (operator === undefined) return left;
    const right = operation();
    return { value: (input) => counted(combine(operator, left.value(input), right.value(input))) };
  }

  function assignment(): Filter {
    const target = operation();
    const operator = tokens[0]?.endsWith("=") ? tokens.shift()?.slice(0, -1) : undefined;
    if (operator === undefined) return target;
    const [{ paths = refuse }, source] = [target, operation()];
    const update = (input: unknown, old: unknown): unknown => {
      if (operator === "|") return source.value(old);
      return operator === "" ? source.value(input) : combine(operator, old, source.value(input));
    };
    return {
      value: (input) =>
        paths(input).reduce((whole, at) => counted(setAt(whole, at, update(input, getAt(whole, at)))), input),
    };
  }

  function pipeline(): Filter {
    const first = assignment();
    if (!take("|")) return first;
    const rest = pipeline();
    return { value: (input) => rest.value(first.value(input)) };
  }

  const filter = pipeline();
  return tokens.length === 0 ? filter : refuse();
}

/** Undefined if the filter uses anything else, or the text is not JSON. */
export function runJq(filter: string, text: string): string | undefined {
  const tokens = filter.match(TOKEN) ?? ["."];
  const input = parseJson(text.trim());
  if (input === undefined || tokens.length > MAX_TOKENS) return undefined;
  try {
    return `${JSON.stringify(parseFilter(tokens).value(input), null, 2)}\n`;
  } catch {
    return undefined;
  }
}
