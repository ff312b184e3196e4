import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { isAbsolute } from "node:path";
import type { WorkspaceConfiguration } from "vscode";

export interface Command {
  command: string;
  args: string[];
}

/** A reason why the server cannot start, which the user can put right in the settings. */
export class CannotStart extends Error {}

/** Each value is joined to its flag, so that a repository's settings cannot name another flag. */
export function commandOf(settings: WorkspaceConfiguration): Command {
  const values = (key: string) => [settings.get<string | string[]>(key) ?? []].flat().map(String);
  const flags = (flag: string, given: string[]) =>
    given.filter((value) => value !== "").map((value) => `${flag}=${value}`);
  return {
    command: ownFile(settings, "path") || "jackdaw",
    args: [
      "lsp",
      ...flags("--kubeconfig", [ownFile(settings, "kubeconfig")]),
      ...flags("--context", values("context")),
      ...flags("--crds", values("crds").map(expandHome)),
      ...flags("--ignore", values("ignore")),
      ...flags("--feature-gates", values("featureGates")),
      ...flags("--kro-version", values("kroVersion")),
      ...(settings.get("portable") === true ? ["--portable"] : []),
    ],
  };
}

/** A relative path would name a file of whichever repository is open, and that file could run. */
function ownFile(settings: WorkspaceConfiguration, key: string): string {
  const path = expandHome(settings.get<string>(key) ?? "");
  if (path !== "" && !isAbsolute(path)) {
    throw new CannotStart(`jackdaw.${key} must be an absolute path, but it is "${path}".`);
  }
  return path;
}

function expandHome(path: string): string {
  return path.startsWith("~/") ? homedir() + path.slice(1) : path;
}

/**
 * Runs the server once with no input. The client library would restart a server that refuses its
 * flags five times, and never show the reason.
 */
export function check({ command, args }: Command, cwd: string | undefined): Promise<void> {
  return new Promise((resolve, reject) => {
    const process = execFile(command, args, { cwd, timeout: 60_000 }, (error, _, stderr) => {
      if (error?.code === "ENOENT") {
        const where = isAbsolute(command) ? `at ${command}` : "on the PATH";
        reject(new CannotStart(`jackdaw was not found ${where}. Install it, or set jackdaw.path.`));
      } else if (error === null || error.code === 1) {
        resolve(); // A server ends with 1 when its input ends.
      } else {
        reject(new CannotStart(stderr.trim() || error.message));
      }
    });
    process.stdin?.end();
  });
}
