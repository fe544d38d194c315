import { cannotRead } from "../../../base/files/mod.ts";
import type { Fields } from "../../../base/mod.ts";
import { fieldsOf, listOf } from "../../../base/mod.ts";
import { unpackFields } from "../../../base/parsing/mod.ts";
import type { Skip } from "../../../contracts/mod.ts";
import { parseId } from "../../../ontology/mod.ts";
import { classifyRoles, type Role } from "../dependency-roles.ts";
import { scalarText } from "../fields.ts";
import {
  checkEntryCount,
  type ManifestEntry,
  type ManifestFile,
  type ParsedManifest,
  quoteSafely,
} from "../manifest.ts";

interface Component extends Role {
  name: string;
  purl: string;
  version: string;
}

const PURL = /^pkg:\/*[a-z][\w.+-]*\//i;
const DEV_PROPERTIES = ["cdx:npm:package:development", "cdx:composer:package:isDevRequirement"];
const REVERSE_RELATIONSHIP = /^(?:(DEV|BUILD|TEST)_|RUNTIME_|OPTIONAL_|PROVIDED_)?DEPENDENCY_OF$/;

/** GitHub's API puts the document in `sbom`. */
export function unwrapSpdx(json: Fields): Fields {
  return json.spdxVersion === undefined ? fieldsOf(json.sbom) : json;
}

function isPackage(item: Fields): boolean {
  return Boolean(item.purl) || (item.type !== "file" && item.type !== "operating-system");
}

export function isPackageComponent(item: Fields): boolean {
  return isPackage(item) || listOf(item.components).length > 0;
}

export function isDevProperty({ name, value }: Fields): boolean {
  return DEV_PROPERTIES.includes(scalarText(name)) && value === "true";
}

/** The type alone decides, so it does not matter how the category is spelled. */
export function isPurlReference({ referenceType }: Fields): boolean {
  return scalarText(referenceType).toLowerCase() === "purl";
}

function relationshipType(item: Fields): string {
  return scalarText(item.relationshipType).toUpperCase().replaceAll("-", "_");
}

export function isDependencyRelationship(item: Fields): boolean {
  return /^DESCRIBE|DEPEND/.test(relationshipType(item));
}

export function readCycloneDx(source: ManifestFile, bom: Fields): ParsedManifest {
  const root = fieldsOf(fieldsOf(bom.metadata).component);
  if (!Array.isArray(bom.components ?? root.components)) throw cannotRead(source.path, 'it has no "components"');
  const edges = listOf(bom.dependencies).values().map(unpackFields);
  // If the graph does not list the root, its direct dependencies are unknown, which is not the same as having none.
  const listed = edges.find(({ ref }) => ref !== undefined && ref === root["bom-ref"]);
  const direct = listed && new Set(listOf(listed.dependsOn));
  const items = [bom, root].values().flatMap(walkComponents);
  const components = items.filter(isPackage).map((item) => ({
    name: scalarText(item.name),
    purl: scalarText(item.purl) || (PURL.test(scalarText(item["bom-ref"])) ? scalarText(item["bom-ref"]) : ""),
    version: scalarText(item.version),
    dev: isForDevelopment(item),
    direct: direct?.has(item["bom-ref"]),
  }));
  const name = [root.group, root.name].map(scalarText).filter(Boolean).join("/");
  return { ...toEntries(source, components), root: { name, version: root.version } };
}

function* walkComponents(parent: Fields): Generator<Fields> {
  for (const child of listOf(parent.components).values().map(unpackFields)) {
    yield child;
    yield* walkComponents(child);
  }
}

function isForDevelopment(item: Fields): boolean | undefined {
  const properties = listOf(item.properties).map(fieldsOf);
  if (properties.some(isDevProperty)) return true;
  if (item.scope === "excluded") return true;
  return item.scope === "required" ? false : undefined;
}

export function readSpdx(source: ManifestFile, document: Fields): ParsedManifest {
  const packages = listOf(document.packages);
  if (packages.length === 0) throw cannotRead(source.path, 'it has no "packages"');
  const described = new Set(listOf(document.documentDescribes).map(scalarText));
  // An ID is repeated in many relationships, so the graph is kept as numbers.
  const numbers = new Map<string, number>();
  function toNumber(id: string): number {
    if (!numbers.has(id)) numbers.set(id, numbers.size);
    return numbers.get(id) as number;
  }
  const [runtime, dev]: [number[][], number[][]] = [[], []];
  function addEdge(children: number[][], parent: string, child: string): void {
    const node = toNumber(parent);
    if (!children[node]?.push(toNumber(child))) children[node] = [toNumber(child)];
  }
  for (const item of listOf(document.relationships).values().map(unpackFields)) {
    const [from, to] = [scalarText(item.spdxElementId), scalarText(item.relatedSpdxElement)];
    const type = relationshipType(item);
    const backwards = REVERSE_RELATIONSHIP.exec(type);
    if (type === "DESCRIBES") described.add(to);
    if (type === "DESCRIBED_BY") described.add(from);
    if (type === "DEPENDS_ON") addEdge(runtime, from, to);
    if (backwards) addEdge(backwards[1] ? dev : runtime, to, from);
  }
  // Some tools describe every package, and then none of them is the project.
  const isDescribed = (item: Fields): boolean => described.has(scalarText(item.SPDXID));
  const roots = [...packages.values().map(unpackFields).filter(isDescribed).take(2)];
  const root = roots.length === 1 && packages.length > 1 ? roots[0] : undefined;
  const top = toNumber(scalarText(root?.SPDXID));
  const getRole = classifyRoles({ runtime: runtime[top] ?? [], dev: dev[top] ?? [] }, (node) => runtime[node] ?? []);
  const components = packages
    .values()
    .map(unpackFields)
    .filter((item) => !(root && isDescribed(item)))
    .map((item) => {
      const refs = listOf(item.externalRefs).map(fieldsOf);
      const purl = scalarText(refs.find(isPurlReference)?.referenceLocator);
      return {
        name: scalarText(item.name),
        purl,
        version: spdxValue(item.versionInfo),
        ...getRole(numbers.get(scalarText(item.SPDXID)) ?? -1),
      };
    });
  return { ...toEntries(source, components), root: { name: root?.name, version: spdxValue(root?.versionInfo) } };
}

function spdxValue(value: unknown): string {
  return value === "NOASSERTION" || value === "NONE" ? "" : scalarText(value);
}

/**
 * Skips components with no package URL. Only that gives the ecosystem, and a name alone could match the wrong
 * advisories.
 */
function toEntries({ path }: ManifestFile, components: IteratorObject<Component>): ParsedManifest {
  const skipped: Skip[] = [];
  const entries = components.flatMap(({ name, purl, version, ...role }, index): ManifestEntry[] => {
    checkEntryCount(index + 1);
    const locator = `${path}: ${quoteSafely(name)}`;
    const named = splitPurl(purl.trim());
    if (named)
      return [{ ...named, version: plainVersion(named.ecosystem, named.version || version), ...role, locator }];
    skipped.push({ locator, reason: purl ? "its package URL is not valid" : "it has no package URL" });
    return [];
  });
  return { entries, skipped };
}

/** GitHub's export writes an action's floating tag `v4` as `4.*.*`. A workflow's is recorded as `4`. */
function plainVersion(ecosystem: string, version: string): string {
  return ecosystem === "github" ? version.replace(/^v(?=\d)|(?:\.\*)+$/g, "") : version;
}

/** The version is split off first, so that a package whose version is not exact is still listed, without one. */
function splitPurl(purl: string): { ecosystem: string; name: string; version: string } | undefined {
  if (!PURL.test(purl)) return undefined;
  const bare = purl.split(/[?#]/, 1)[0] ?? "";
  const at = bare.lastIndexOf("@");
  const versioned = at > 0 && bare[at - 1] !== "/";
  try {
    const { id, key } = parseId(versioned ? bare.slice(0, at) : bare);
    return {
      ecosystem: id.split(":")[1] ?? "",
      name: key,
      version: versioned ? decodeURIComponent(bare.slice(at + 1)) : "",
    };
  } catch {
    return undefined;
  }
}
