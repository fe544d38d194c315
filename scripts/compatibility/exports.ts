/** What a program gets from importing the package: its values, the client's methods, and its types. */
import { join } from "node:path";
import { API, SymbolFlags, TypeFlags } from "typescript/async";
import { Facts, type Lines } from "./facts.ts";
import { TOKENS } from "./machine.ts";

type Client = Record<string, (...args: string[]) => Promise<unknown>>;
type Fetch = (url: string, init: RequestInit) => Promise<Response>;

interface Package {
  createClient(options: { url: string; tokens: typeof TOKENS; fetch: Fetch }): Client;
  failureOf(error: unknown): { kind: string };
  SCHEMA_VERSION: string;
}

/** The request that each method makes, and what it throws when that is refused. Nothing is sent. */
async function clientLines({ createClient, failureOf }: Package): Promise<Lines> {
  let request: string[] = [];
  const client = createClient({
    url: "https://core.example.com",
    tokens: TOKENS,
    async fetch(url, { method = "GET", headers }) {
      const sent = new Headers(headers).get("authorization");
      const [role = "none"] = Object.entries(TOKENS).find(([, token]) => sent === `Bearer ${token}`) ?? [];
      request = [method, new URL(url).pathname, role];
      return Response.json({ status: 404, title: "Not found", detail: "None", code: "not_found" }, { status: 404 });
    },
  });
  const lines: Lines = {};
  for (const [name, method] of Object.entries(client)) {
    const error = (await method("ID", "KEY").catch((thrown) => thrown)) as Error & { code: string };
    lines[`client.${name}`] = [...request, error.name, error.code, failureOf(error).kind];
  }
  return lines;
}

/** Each type that the compiler finds exported, with its properties, or its members if it is a union of words. */
async function typeLines(entry: string, checkout: string): Promise<Lines> {
  const api = new API({ cwd: checkout });
  try {
    const config = { strict: true, noEmit: true, allowImportingTsExtensions: true, skipLibCheck: true, types: [] };
    const { checker } = (await api.createProgram([entry], config)).getProject();
    const module = await checker.getSymbolOfSourceFile(entry);
    const lines: Lines = {};
    for (const exported of module ? await checker.getExportsOfModule(module) : []) {
      const symbol = exported.flags & SymbolFlags.Alias ? await checker.getAliasedSymbol(exported) : exported;
      if (!(symbol.flags & SymbolFlags.Type)) continue;
      const type = await checker.getDeclaredTypeOfSymbol(symbol);
      const words = new Set<string>();
      for (const member of type.isUnionType() ? await type.getTypes() : [type]) {
        if (member.isStringLiteralType()) words.add(JSON.stringify(member.value));
        if (!(member.flags & (TypeFlags.Object | TypeFlags.Intersection)) || (await checker.isArrayLikeType(member)))
          continue;
        for (const { name } of await checker.getPropertiesOfType(member)) if (/^[a-z]/i.test(name)) words.add(name);
      }
      lines[`type ${exported.name}`] = [...words].sort();
    }
    return Object.fromEntries(Object.entries(lines).sort());
  } finally {
    await api.close();
  }
}

export async function observeExports(checkout: string): Promise<Facts> {
  const facts = new Facts();
  const manifest: { exports: object; bin: object } = await Bun.file(join(checkout, "package.json")).json();
  facts.add("package.json", { exports: Object.keys(manifest.exports), bin: Object.keys(manifest.bin) });
  const types = new Map<string, Promise<Lines>>();
  for (const name of ["secops", "secops/client"]) {
    const entry = Bun.resolveSync(name, checkout);
    const module: Package = await import(entry);
    facts.add(name, {
      values: Object.entries(module).map(([key, value]) => `${key}:${typeof value}`),
      SCHEMA_VERSION: [module.SCHEMA_VERSION],
      ...(await clientLines(module)),
      ...(await types.getOrInsertComputed(entry, () => typeLines(entry, checkout))),
    });
  }
  return facts;
}
