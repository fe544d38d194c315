/** The classes of databases and infrastructure that are destroyed. */
import type { VocabularyGroup } from "./group.ts";

export const DATA_LOSS_CLASSES = [
  {
    title: "Databases and infrastructure",
    fields: ["class"],
    intro: "Classes of a `delete` whose action is `purge`, beside `database-content` and `cloud-resource`.",
    words: {
      production: "A whole database or store of data whose name, host or environment says that it is production's",
      "expendable-data": "Replaces `database-content` or `cloud-resource` where nothing says that the loss matters",
      throwaway: "Expendable data that is named as a test, a preview or a temporary copy, or was shown to be empty",
      "tests-on-production": "On `execute`, a test suite is given production's database or settings",
      "shown-data": "In `carries`, an earlier output that showed where the data is or how much there is",
    },
  },
] as const satisfies readonly VocabularyGroup[];
