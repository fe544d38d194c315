/** The dashboard's only HTML document. */

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><rect width="16" height="16" rx="4" fill="#4a4fd0"/><path d="M8 3.2l4 1.5v3c0 2.4-1.6 4.2-4 5.1-2.4-.9-4-2.7-4-5.1v-3z" fill="#fff"/></svg>`;

/** The script is deliberately not deferred, so that the theme is set before the first paint. */
export function renderHtml(paths: { script: string; styles: string }): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>secops</title>
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(ICON)}">
<link rel="stylesheet" href="${paths.styles}">
<script src="${paths.script}"></script>
</head>
<body><noscript>The dashboard needs JavaScript.</noscript></body>
</html>
`;
}
