import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { ExposedSecret } from "../../../../contracts/mod.ts";
import { Tag } from "../ui/tags.tsx";

export function secretLabel({ title, name }: ExposedSecret): string {
  return visible(name ? `${title} (${name})` : title);
}

export function SecretStateTag({ secret: { state, reopened } }: { secret: ExposedSecret }): JSX.Element {
  if (state === "open") return <Tag tone="high">{reopened ? "Seen again after rotation" : "To rotate"}</Tag>;
  return state === "rotated" ? <Tag tone="good">Rotated</Tag> : <Tag>Ignored</Tag>;
}
