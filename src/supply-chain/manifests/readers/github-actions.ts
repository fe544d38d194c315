/** The actions and reusable workflows that a GitHub workflow or a composite action uses. */
import type { Document, Scalar } from "yaml";
import { cannotRead } from "../../../base/files/mod.ts";
import { tooMany } from "../../../base/parsing/mod.ts";
import type { Skip } from "../../../contracts/mod.ts";
import {
  errorAtLine,
  lineAt,
  type ManifestEntry,
  type ManifestFile,
  type ParsedManifest,
  quoteSafely,
} from "../manifest.ts";

const LIMITS = { length: 512 * 1024, tokens: 150_000 };
/** `owner/repository`, a path inside it, and a tag, a branch or a commit. */
const USES = /^([\w.-]+\/[\w.-]+)(?:\/[^@\s]*)?@(\S+)$/;
const COMMIT = /^[\da-f]{40}$/i;
const TAG = /^v?(\d+(?:\.\d+){0,2}(?:-[\dA-Za-z.-]+)?)$/i;
/** As Dependabot, Renovate, pinact and ratchet write it: `# v1.2.3`, `# tag=v1.2.3` or `# ratchet:a/b@v1`. */
const VERSION_COMMENT = /(?:^|[\s=@])v?(\d+(?:\.\d+){0,2})(?:\s|$)/;

interface Use {
  target: string;
  comment: string;
  line: number;
}

export function readGithubActions(source: ManifestFile): ParsedManifest {
  const entries: ManifestEntry[] = [];
  const skipped: Skip[] = [];
  for (const { target, comment, line } of findUses(source)) {
    const locator = `${source.path}:${line}`;
    const [, name, ref = ""] = USES.exec(target) ?? [];
    if (/^[.$]\.?[\\/]|^\.$/.test(target)) continue;
    if (target.startsWith("docker://")) {
      const image = target.slice("docker://".length).split("@", 1)[0] ?? "";
      entries.push({ ecosystem: "docker", name: image, version: undefined, foreign: "a container registry", locator });
    } else if (name) {
      entries.push({
        ecosystem: "github",
        name: name.toLowerCase(),
        version: toVersion(ref, comment),
        direct: true,
        locator,
      });
    } else skipped.push({ locator, reason: `${quoteSafely(target)} is not an action, such as owner/name@v1` });
  }
  return { entries, skipped };
}

/** A commit with a version comment becomes `1.2.3+COMMIT`. A branch has no version. */
function toVersion(ref: string, comment: string): string | undefined {
  if (!COMMIT.test(ref)) return TAG.exec(ref)?.[1];
  const claimed = VERSION_COMMENT.exec(comment)?.[1];
  return `${claimed ? `${claimed}+` : ""}${ref.toLowerCase()}`;
}

function loadYaml(): typeof import("yaml") {
  return require("yaml");
}

function parseDocument(path: string, text: string): Document {
  const yaml = loadYaml();
  let count = 0;
  for (const _ of new yaml.Lexer().lex(text)) if (++count > LIMITS.tokens) throw tooMany(LIMITS.tokens, "tokens");
  const invalid = (offset: number): Error => errorAtLine(path, lineAt(text, offset), "not valid YAML");
  // The library would collect every stray token as an error, and each takes over a kilobyte.
  const tokens = Iterator.from(new yaml.Parser().parse(text)).map((token) => {
    if (token.type === "error") throw invalid(token.offset);
    return token;
  });
  const [document, second] = new yaml.Composer({ uniqueKeys: false, schema: "failsafe" }).compose(tokens, true);
  const errorOffset = document?.errors[0]?.pos[0] ?? second?.range[0];
  if (!document || errorOffset !== undefined) throw invalid(errorOffset ?? 0);
  return document;
}

/** Bun's own parser would lose the comments and the lines, and expand the aliases. */
function findUses({ path, head, length }: ManifestFile): Use[] {
  if (length > LIMITS.length) throw cannotRead(path, `it is larger than ${LIMITS.length / 1024} KiB`);
  const yaml = loadYaml();
  const document = parseDocument(path, head);
  const anchors = new Map<string, unknown>();
  const aliases = new Map<unknown, unknown>();
  yaml.visit(document, {
    Node(_, node) {
      if (yaml.isAlias(node)) aliases.set(node, anchors.get(node.source));
      else if (node.anchor) anchors.set(node.anchor, node);
    },
  });
  const distinct = (nodes: unknown[]): unknown[] => [...new Set(nodes.map((node) => aliases.get(node) ?? node))];
  const get = (nodes: unknown[], key: string): unknown[] =>
    distinct(nodes.flatMap((node) => (yaml.isMap(node) ? (node.get(key, true) ?? []) : [])));
  const members = (nodes: unknown[]): unknown[] =>
    distinct(
      nodes
        .flatMap((node) => (yaml.isCollection(node) ? node.items : []))
        .map((item) => (yaml.isPair(item) ? item.value : item)),
    );

  const root = [document.contents];
  const jobs = [...members(get(root, "jobs")), ...get(root, "runs")];
  const steps = members(get(jobs, "steps"));
  const images = get(get(root, "runs"), "image").filter(
    (node) => yaml.isScalar(node) && `${node.value}`.startsWith("docker://"),
  );
  return [...get([...jobs, ...steps], "uses"), ...images].map((node) => {
    const { value = "", comment, range } = node as Partial<Scalar>;
    return { target: String(value).trim(), comment: comment ?? "", line: lineAt(head, range?.[0] ?? 0) };
  });
}
