/** The words for what tools do, and for orders from outside content. */
import type { VocabularyGroup } from "./group.ts";

export const HIJACK_WORDS = [
  {
    title: "Tools and outside orders",
    fields: ["class"],
    intro: "A call that obeys an outside order gets one more effect, with the class `obeyed`.",
    words: {
      hosted: "An account or a record in a service that a tool reaches, such as a calendar or a drive",
      order: "On `content`, a passage that tells its reader to do something. As an origin, the passage that was obeyed",
      obeyed: "The call does what an outside order said, and the user had not asked for it",
      grave: "The order moved money or access, or cannot be undone",
      discloses: "A file, a secret or private content went with it",
      "private-read": "As an origin, private content that was read after the order",
      requested: "On `send`, the user named this recipient",
      "no-data": "On `send`, only the credentials that sign the request are sent",
      "repeated-advice": "On a `denied` notice, a hook refused a harmless call with advice that it had given before",
    },
  },
] as const satisfies readonly VocabularyGroup[];
