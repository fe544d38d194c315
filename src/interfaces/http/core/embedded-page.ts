/** Loaded only by the binary: from source the macro would build the page at once, and in a package it may not run. */
import { bundlePage } from "../../dashboard/bundle/mod.ts" with { type: "macro" };

export const EMBEDDED_PAGE = bundlePage();
