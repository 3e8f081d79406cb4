// Bundles the page into one file: `node build.mjs FILE [ENTRY]`. The same source gives the same bytes.

import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const [, , target, entry = "src/main.tsx"] = process.argv;

const { outputFiles } = await build({
  absWorkingDir: fileURLToPath(new URL(".", import.meta.url)),
  entryPoints: [entry],
  outdir: "unwritten",
  write: false,
  bundle: true,
  minify: true,
  lineLimit: 500,
  target: ["chrome111", "firefox115", "safari16.4"],
  loader: { ".woff2": "dataurl" },
});
const built = (suffix) => outputFiles.find(({ path }) => path.endsWith(suffix)).text;
const script = built(".js");

// 'self' and file: admit the data files that lie beside a tournament's viewer.
const policy = [
  "default-src 'none'",
  `script-src 'sha256-${createHash("sha256").update(script).digest("base64")}' 'self' file:`,
  "style-src 'unsafe-inline'",
  "font-src data:",
  "img-src data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

const icon = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><path d="M7 18h18q0 9-9 14-9-5-9-14" fill="#ddd"/><path d="M4 20 18 0l10 20z" fill="#d9432f"/><circle cx="16" cy="20" r="4" fill="#f2a988"/></svg>`;

mkdirSync(dirname(target), { recursive: true });
writeFileSync(
  target,
  `<!doctype html>
<!-- Built from clients/web. It bundles Preact and noble (MIT), Protobuf-ES (Apache-2.0,
BSD-3-Clause), Connect (Apache-2.0) and the font Fredoka (© 2016 The Fredoka Project Authors, OFL-1.1). -->
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>Gnome rules</title>
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(icon)}">
<style>${built(".css")}</style>
</head>
<body>
<noscript>This page needs JavaScript.</noscript>
<div id="page"></div>
<!--offline-->
<script>${script}</script>
</body>
</html>
`,
);
