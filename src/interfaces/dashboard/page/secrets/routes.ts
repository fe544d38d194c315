import "./secrets.css";
import type { Route } from "../route.ts";
import { onCore } from "../ui/on-core.tsx";
import { SecretPage } from "./secret-page.tsx";
import { SecretsPage } from "./secrets-page.tsx";

export const SECRETS_ROUTES: Route[] = [
  ["/secrets", SecretsPage],
  ["/secrets/:id", onCore("Secrets", "A secret's details")(SecretPage)],
];
