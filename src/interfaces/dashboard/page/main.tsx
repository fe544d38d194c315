import "./styles/theme.css";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/table.css";
import "./styles/components.css";
import "./styles/forms.css";
import "./styles/lists.css";
import "./shell/shell.css";
import "./shell/sidebar.css";
import "./shell/global-search.css";
import { render } from "preact";
import { App } from "./shell/app.tsx";
import { startTheme } from "./shell/theme.ts";
import { startSession } from "./sign-in/sign-in.ts";

startTheme();
startSession();
addEventListener("DOMContentLoaded", () => render(<App />, document.body.appendChild(document.createElement("div"))));
