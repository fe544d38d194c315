import { type Static, Type } from "@sinclair/typebox";
import { SEVERITIES } from "../base/mod.ts";
import { oneOf, orNull } from "../base/schema/mod.ts";
import { PAGE_END } from "./page.ts";

export const CRITICALITIES = ["critical", "high", "medium", "low"] as const;
/** For risk scores, `public` and `external` mean the same as `internet`, and `private` means the same as `internal`. */
export const EXPOSURES = ["internet", "public", "external", "internal", "private", "isolated"] as const;

/**
 * The ID namespace of the owners that an operator sets. Owners in the `svc` namespace are logins, which stay on the
 * machine.
 */
export const OWNER_NAMESPACE = "org";

const SETTINGS = {
  owner: orNull(Type.String()),
  team: orNull(Type.String()),
  criticality: orNull(oneOf(CRITICALITIES)),
  exposure: orNull(oneOf(EXPOSURES)),
};

export const AssetChangeSchema = Type.Partial(Type.Object(SETTINGS), {
  additionalProperties: false,
  minProperties: 1,
  description: "Set a field to null to clear it",
});
export type AssetChange = Static<typeof AssetChangeSchema>;

const DeploymentSchema = Type.Object({
  repository: Type.String(),
  build: Type.String(),
  artifact: Type.String(),
  since: Type.String(),
});
export type Deployment = Static<typeof DeploymentSchema>;

export const AssetSchema = Type.Object({
  id: Type.String(),
  name: Type.String(),
  this_machine: Type.Boolean(),
  ...SETTINGS,
  packages: Type.Integer({ description: "The number of distinct package versions in its inventory" }),
  open_findings: Type.Record(Type.String(), Type.Integer(), {
    description: "How many findings need attention, by severity",
  }),
  deployments: Type.Array(DeploymentSchema),
});
export type Asset = Static<typeof AssetSchema>;

/** One package in one manifest. */
const InstalledSchema = Type.Object({
  ecosystem: Type.String(),
  name: Type.String(),
  version: orNull(Type.String()),
  dev: orNull(Type.Boolean()),
  direct: orNull(Type.Boolean()),
  asset: Type.String(),
  repository: orNull(Type.String()),
  path: Type.String(),
  since: Type.String(),
  until: orNull(Type.String()),
});
export type Installed = Static<typeof InstalledSchema>;

const OpenFindingSchema = Type.Object({
  id: Type.String(),
  title: Type.String(),
  severity: oneOf(SEVERITIES),
  last_seen: Type.String(),
});
export type OpenFinding = Static<typeof OpenFindingSchema>;

export const AssetsPageSchema = Type.Object({ items: Type.Array(AssetSchema), ...PAGE_END });
export type AssetsPage = Static<typeof AssetsPageSchema>;
export const AssetViewSchema = Type.Object({
  ...AssetSchema.properties,
  findings: Type.Array(OpenFindingSchema, { description: "Its 10 most severe open findings" }),
  findings_truncated: Type.Optional(Type.Literal(true, { description: "More findings are open than are listed" })),
  installed: Type.Array(InstalledSchema),
  not_read: Type.Optional(
    Type.Array(Type.Object({ locator: Type.String(), reason: Type.String() }), {
      description: "The dependency files that were found on it and not read, if there are any",
    }),
  ),
  ...PAGE_END,
});
export type AssetView = Static<typeof AssetViewSchema>;
