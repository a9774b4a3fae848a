// Makes the runtime folder from node_modules and wheels. Runs once, under Node.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { loadPyodide } from "pyodide";
import { noticesText } from "./notices.mjs";

mkdirSync("runtime");
for (const name of ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"]) {
  copyFileSync(`node_modules/pyodide/${name}`, `runtime/${name}`);
}
const { metafile } = buildSync({
  entryPoints: ["codemirror.js", "dompurify.js"],
  outdir: "runtime",
  bundle: true,
  minify: true,
  format: "esm",
  metafile: true,
});

// Bytecode works only on the Python release that compiled it, so pack.py runs inside Pyodide.
// Column numbers are left out of it: they are large, and the page shows no traceback through it.
const pyodide = await loadPyodide({
  env: { PYTHONNODEBUGRANGES: "1", PYTHONDONTWRITEBYTECODE: "1" },
});
pyodide.mountNodeFS("/toolchain", process.cwd());
pyodide.FS.chdir("/toolchain"); // Python imports from its working folder.
await pyodide.runPythonAsync(readFileSync("pack.py", "utf8"));
// Python cannot unpack this archive, since it needs it to start. Browsers can unpack gzip.
writeFileSync("runtime/start.zip.bin", gzipSync(readFileSync("start.zip")));

pyodide.runPython(readFileSync("python_notices.py", "utf8"));
const pythonNotices = JSON.parse(pyodide.runPython("notices_as_json()"));
writeFileSync("runtime/notices.txt", noticesText(Object.keys(metafile.inputs), pythonNotices));
