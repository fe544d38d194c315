/** The actions and reusable workflows that a GitHub workflow or a composite action uses. */
import type { Composer, Document, Scalar } from "yaml";
import { cannotRead } from "../../../base/files/mod.ts";
import type { Skip } from "../../../contracts/mod.ts";
import { tooMany } from "../../parsing/mod.ts";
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

/** Stops at the first error. The library would collect them all, and each takes over a kilobyte. */
function parseDocument(path: string, text: string): Document {
  const { Composer, Lexer, Parser } = loadYaml();
  let count = 0;
  for (const _ of new Lexer().lex(text)) if (++count > LIMITS.tokens) throw tooMany(LIMITS.tokens, "tokens");
  let firstOffset: number | undefined;
  function invalid(offset: number): Error {
    // The library catches an error, and reports it again for each collection around it.
    firstOffset ??= offset;
    return errorAtLine(path, lineAt(text, firstOffset), "not valid YAML");
  }
  const composer = Object.assign<Composer, object>(new Composer({ uniqueKeys: false, schema: "failsafe" }), {
    onError(at: number | number[] | { offset: number }, _code: string, _message: string, isWarning?: boolean) {
      if (!isWarning) throw invalid(typeof at === "number" ? at : Array.isArray(at) ? (at[0] ?? 0) : at.offset);
    },
  });
  const tokens = Iterator.from(new Parser().parse(text)).map((token) => {
    if (token.type === "error") throw invalid(token.offset);
    return token;
  });
  const [document, second] = composer.compose(tokens, true);
  const errorOffset = second?.range[0] ?? document?.errors[0]?.pos[0];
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
