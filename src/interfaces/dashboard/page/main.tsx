import "./styles/base.css";
import "./styles/ui.css";
import "./styles/shell.css";
import { render } from "preact";
import { App } from "./shell/app.tsx";
import { startSession } from "./shell/sign-in.ts";
import { startTheme } from "./shell/theme.ts";

startTheme();
startSession();
addEventListener("DOMContentLoaded", () => render(<App />, document.body.appendChild(document.createElement("div"))));
