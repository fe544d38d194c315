/** A field of an effect, by the name that a rule tests it under. `carries` takes the same words as `class`. */
export type VocabularyField = "effect" | "class" | "action";

export interface VocabularyGroup {
  title: string;
  /** The fields that these words can be the value of. */
  fields: readonly VocabularyField[];
  intro: string;
  /** Each word with its meaning. A word that has two meanings is listed in two groups. */
  words: Readonly<Record<string, string>>;
}
