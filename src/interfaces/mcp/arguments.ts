/** A tool's arguments: their schema as a client is shown it, and checking what a model sent. */
import { type Static, type TObject, type TOptional, type TSchema, type TUnsafe, Type } from "@sinclair/typebox";
import { didYouMean, type Fields, shorten, UsageError } from "../../base/mod.ts";
import { oneOf } from "../../base/schema/mod.ts";
import { checkBody } from "../../base/validate/mod.ts";

const MAX_NAME_LENGTH = 40;

/** An optional word from a list. */
export function choice<Word extends string>(property: {
  enum: readonly Word[];
  description?: string;
}): TOptional<TUnsafe<Word>> {
  return Type.Optional({ ...oneOf(property.enum), description: property.description });
}

/** A list of words becomes an `enum`, since not every model's API takes the `anyOf` that TypeBox makes of it. */
export function toInputSchema({ properties, required = [] }: TObject): object {
  const plain = Object.entries(properties).map(([name, { anyOf, ...rest }]) => [
    name,
    anyOf ? { ...rest, type: "string", enum: anyOf.map((word: TSchema) => word.const) } : rest,
  ]);
  return { type: "object", properties: Object.fromEntries(plain), required, additionalProperties: false };
}

/** Models send null or "" for an argument that they mean to leave out, and numbers as text. Both are accepted. */
export function parseArguments<Schema extends TObject>(schema: Schema, sent: Fields): Static<Schema> {
  const names = Object.keys(schema.properties);
  const unknown = Object.keys(sent).find((name) => !names.includes(name));
  if (unknown !== undefined) {
    const name = shorten(unknown, MAX_NAME_LENGTH);
    throw new UsageError(`Unknown argument "${name}": this tool takes ${names.join(", ")}.${didYouMean(name, names)}`);
  }
  const given = Object.entries(sent)
    .filter(([, value]) => value !== null && value !== "")
    .map(([name, value]) => {
      const isNumeral = schema.properties[name]?.type === "integer" && typeof value === "string";
      return [name, isNumeral ? Number(value) : value];
    });
  return checkBody(schema, Object.fromEntries(given));
}
