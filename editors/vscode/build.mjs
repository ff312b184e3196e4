// Builds the extension, in a copy of this folder that has node_modules, LICENSE and NOTICE.
//   node build.mjs VERSION FILE.vsix
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const [version, packagePath] = process.argv.slice(2);

/** @param {string} file */
const read = (file) => readFileSync(file, "utf8");

/** @param {string} folder */
function noticeOf(folder) {
  const { name, version } = JSON.parse(read(`${folder}/package.json`));
  const files = readdirSync(folder).filter((file) => /licen[cs]e|notice/i.test(file));
  if (files.length === 0) {
    throw new Error(`${name} has no licence file.`);
  }
  return [`=== ${name} ${version} ===`, ...files.map((file) => read(`${folder}/${file}`))].join("\n\n");
}

const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outfile: "extension.js",
  bundle: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
  preserveSymlinks: true, // Otherwise the bundle's comments would name the builder's folders.
  metafile: true,
});

const bundled = Object.keys(metafile.inputs).flatMap(
  (file) => file.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
);
writeFileSync("THIRD-PARTY-NOTICES.txt", [...new Set(bundled)].sort().map(noticeOf).join("\n\n"));

writeFileSync("package.json", JSON.stringify({ ...JSON.parse(read("package.json")), version }, null, 2));
await createVSIX({ packagePath, dependencies: false, allowMissingRepository: true });
