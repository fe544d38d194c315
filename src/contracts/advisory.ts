/** Advisories as they are shown. What is unknown is null, and times are RFC 3339. */
import { type Static, Type } from "@sinclair/typebox";
import { SEVERITIES } from "../base/mod.ts";
import { oneOf, orNull } from "../base/schema/mod.ts";

const Texts = Type.Array(Type.String());
const NullableText = orNull(Type.String());

const truncated = (description: string) => Type.Optional(Type.Literal(true, { description }));

const FACTS = {
  summary: NullableText,
  severity: orNull(oneOf(SEVERITIES)),
  cvss: orNull(Type.Number()),
  malicious: Type.Boolean(),
  cves: Type.Array(Type.String(), {
    description: "The CVE IDs of this vulnerability, including those that have no imported record",
  }),
  kev: orNull(Type.Boolean({ description: "One of the CVEs is known to be exploited. Null until KEV is imported" })),
  epss: orNull(Type.Number({ description: "The highest EPSS score among its CVEs, from 0 to 1" })),
  published: NullableText,
  modified: Type.String(),
};

const AdvisoryGroupSchema = Type.Object(
  {
    ids: Type.Array(Type.String(), { description: "The IDs of the imported records, sorted" }),
    ...FACTS,
    withdrawn: Type.Boolean({ description: "All its records are withdrawn" }),
    truncated: truncated("It has too many aliases to follow them all"),
  },
  {
    description:
      "All the records that describe the same vulnerability. Its severity is the highest among those not withdrawn",
  },
);
export type AdvisoryGroup = Static<typeof AdvisoryGroupSchema>;

export const AdvisorySchema = Type.Object({
  id: Type.String(),
  ...FACTS,
  withdrawn: NullableText,
  packages: Type.Array(Type.String(), { description: "The IDs of the first 20 packages that it names" }),
  packages_truncated: truncated("It names more packages than are listed"),
});
/** One OSV record. */
export type Advisory = Static<typeof AdvisorySchema>;

const RangeSchema = Type.Object({ type: Type.String(), events: Type.Array(Type.Record(Type.String(), Type.String())) });

export const AdvisoryDetailSchema = Type.Object({
  ...AdvisorySchema.properties,
  aliases: Texts,
  related: Texts,
  vectors: Texts,
  references: Texts,
  related_truncated: truncated("The record has more related IDs than were kept"),
  vectors_truncated: truncated("The record has more CVSS vectors than were kept"),
  references_truncated: truncated("The record has more references than were kept"),
  details: NullableText,
  group: AdvisoryGroupSchema,
  affected: Type.Array(
    Type.Object({
      ecosystem: Type.String(),
      name: Type.String(),
      release: NullableText,
      versions: Texts,
      ranges: Type.Array(RangeSchema),
    }),
  ),
  matched_versions: Type.Array(
    Type.Object({
      id: Type.String(),
      name: Type.String(),
      version: Type.String(),
      advisories: Texts,
      fixed: Texts,
    }),
    { description: "The package versions, installed now or earlier, that any record in its alias group affects" },
  ),
  kev_entries: Type.Array(
    Type.Object({
      cve: Type.String(),
      name: NullableText,
      added: NullableText,
      due: NullableText,
      ransomware: Type.Boolean(),
    }),
  ),
});
export type AdvisoryDetail = Static<typeof AdvisoryDetailSchema>;
