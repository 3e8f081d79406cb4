// Writes the runtime: `node build.mjs PYTHON FOLDER`. PYTHON's pip fetches msgspec's WebAssembly wheel.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { loadPyodide } from "pyodide";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const { info } = JSON.parse(readFileSync(here("node_modules/pyodide/pyodide-lock.json"), "utf8"));
const [, , interpreter, target] = process.argv;

function msgspecWheel() {
  const folder = mkdtempSync(join(tmpdir(), "gnome-rules-"));
  try {
    const pinned = ["--constraint", here("../../constraints.txt"), "msgspec"];
    const platform = [
      "--platform",
      `pyemscripten_${info.abi_version}_wasm32`,
      "--python-version",
      info.python,
    ];
    const download = ["download", "--quiet", "--no-deps", "--only-binary", ":all:", "--dest", folder];
    execFileSync(interpreter, ["-m", "pip", ...download, ...platform, ...pinned]);
    return new Uint8Array(readFileSync(join(folder, readdirSync(folder)[0])));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

async function archives() {
  const python = await loadPyodide();
  python.unpackArchive(msgspecWheel(), "zip", { extractDir: "/source" });
  python.mountNodeFS("/source/gnome_core", here("../../gnome_core"));
  python.mountNodeFS("/source/gnome_local", here("gnome_local"));
  python.runPython(readFileSync(here("pack.py"), "utf8"));
  return ["python_stdlib.zip", "rules.zip"].map((name) => [name, python.FS.readFile(`/output/${name}`)]);
}

const wasm = ["pyodide.asm.wasm", readFileSync(here("node_modules/pyodide/pyodide.asm.wasm"))];
const files = [wasm, ...(await archives())];
const hash = files.reduce((sum, [, bytes]) => sum.update(bytes), createHash("sha256"));
const folder = hash.digest("hex").slice(0, 12);
const sizes = Object.fromEntries(files.map(([name, bytes]) => [name, bytes.length]));

mkdirSync(join(target, folder), { recursive: true });
for (const [name, bytes] of files) writeFileSync(join(target, folder, name), bytes);
// Node needs this to read host.js as a module. Some web hosts have no type for .mjs.
writeFileSync(join(target, "package.json"), '{ "type": "module" }\n');

await build({
  entryPoints: [here("src/main.ts")],
  outfile: join(target, "host.js"),
  bundle: true,
  minify: true,
  format: "esm",
  external: ["node:*"],
  // In Node, Pyodide imports a WebSocket library for Python's sockets, which the rules never open.
  alias: { ws: "node:events" },
  define: { BUILD: JSON.stringify({ folder, sizes, lockFile: JSON.stringify({ info, packages: {} }) }) },
  banner: {
    js: `// This runtime holds Pyodide (MPL-2.0; its source is the npm package of that name), CPython (PSF-2.0),
// msgspec (BSD-3-Clause) and noble (MIT).`,
  },
});
