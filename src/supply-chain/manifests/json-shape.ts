/** The fields that the JSON readers use. It is one shape, since a file's format may be known only once it is parsed. */
import { fieldsOf } from "../../base/mod.ts";
import { eachItem, eachValue, fields, keepIf, packed, SCALAR, type Shape } from "../../base/parsing/mod.ts";
import { ALL_TABLES } from "./readers/npm-specs.ts";
import { isDependencyRelationship, isDevProperty, isPackageComponent, isPurlReference } from "./readers/sbom.ts";

function where(shape: Shape, isNeeded: (item: Record<string, unknown>) => boolean): Shape {
  return eachItem(keepIf(shape, (item) => isNeeded(fieldsOf(item))));
}

/** A member that is a list in one format and an object in another. */
function listOrTable(item: Shape, value: (key: string) => Shape): Shape {
  return { isTable: true, member: (key) => (typeof key === "number" ? item : value(key)) };
}

const TABLES = Object.fromEntries(ALL_TABLES.map((table) => [table, eachValue(SCALAR)]));
const PROJECT = fields("name version", TABLES);

const NPM_TREE: Shape = packed(
  fields("version resolved dev", { dependencies: { isTable: true, member: () => NPM_TREE } }),
  "dependencies",
);
const NPM_INSTALLED = packed(fields("name version resolved link dev"));
/** Bun's entry is a list: `name@resolution` first, then a registry, a table of dependencies and a hash. */
const BUN_DETAIL = keepIf(PROJECT, (value) => typeof value === "object");
const NPM_OR_BUN = packed({
  member: (key) => (typeof key === "string" ? PROJECT.member(key) : key === 0 ? SCALAR : BUN_DETAIL),
});

const COMPONENTS: Shape = { member: (key) => COMPONENT_LIST.member(key) };
const COMPONENT = fields("type group name version purl bom-ref scope", {
  properties: where(fields("name value"), isDevProperty),
  components: COMPONENTS,
});
const COMPONENT_LIST = where(packed(COMPONENT, "components"), isPackageComponent);

const SPDX_OR_COMPOSER_PACKAGE = fields("SPDXID name versionInfo version", {
  externalRefs: where(fields("referenceType referenceLocator"), isPurlReference),
  dist: fields("type"),
});

const PACKAGES = listOrTable(packed(SPDX_OR_COMPOSER_PACKAGE), (key) =>
  `/${key}`.includes("/node_modules/") ? NPM_INSTALLED : NPM_OR_BUN,
);

const SPDX = {
  packages: PACKAGES,
  documentDescribes: eachItem(SCALAR),
  relationships: where(packed(fields("spdxElementId relationshipType relatedSpdxElement")), isDependencyRelationship),
};

export const JSON_MANIFEST = fields("name version lockfileVersion bomFormat spdxVersion content-hash", {
  ...SPDX,
  sbom: fields("spdxVersion", SPDX),
  "@context": eachItem(SCALAR),
  "packages-dev": PACKAGES,
  workspaces: eachValue(PROJECT),
  dependencies: listOrTable(packed(fields("ref", { dependsOn: eachItem(SCALAR) })), () => NPM_TREE),
  metadata: fields("", { component: COMPONENT }),
  components: COMPONENTS,
});
