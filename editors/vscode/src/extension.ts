import { commands, window, workspace } from "vscode";
import type { ExtensionContext, LogOutputChannel } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { CannotStart, check, commandOf } from "./command";

let client: LanguageClient | undefined;

/** The last start or stop. Each waits for the one before it, so that only one server ever runs. */
let pending: Promise<void> = Promise.resolve();

export function activate(context: ExtensionContext): Promise<void> {
  const log = window.createOutputChannel("Jackdaw", { log: true });
  const restart = () =>
    (pending = pending
      .then(stop)
      .then(() => start(log))
      .catch((error: unknown) => void report(error, log)));
  context.subscriptions.push(
    log,
    commands.registerCommand("jackdaw.restart", restart),
    workspace.onDidGrantWorkspaceTrust(restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("jackdaw") && restart()),
  );
  return restart();
}

export function deactivate(): Promise<void> {
  return pending.then(stop);
}

async function start(log: LogOutputChannel): Promise<void> {
  // The server runs in the workspace, where a relative PATH or KUBECONFIG would find its files.
  if (!workspace.isTrusted) {
    log.info("The language server does not start until you trust this workspace.");
    return;
  }
  const command = commandOf(workspace.getConfiguration("jackdaw"));
  const cwd = workspace.workspaceFolders?.find(({ uri }) => uri.scheme === "file")?.uri.fsPath;
  await check(command, cwd);
  client = new LanguageClient(
    "jackdaw",
    "Jackdaw",
    { ...command, options: { cwd } },
    { documentSelector: [{ language: "yaml", scheme: "file" }], outputChannel: log },
  );
  await client.start();
}

async function stop(): Promise<void> {
  const running = client;
  client = undefined;
  // If the server does not answer, the library logs that and kills it.
  await running?.dispose().catch(() => {});
}

async function report(error: unknown, log: LogOutputChannel): Promise<void> {
  log.error(String(error));
  if (error instanceof CannotStart) {
    const message = `Jackdaw's language server cannot start: ${error.message}`;
    // A notification would turn [text](command:...) in a repository's setting into a link.
    if (await window.showErrorMessage(message.replaceAll("](", "] ("), "Open Settings")) {
      await commands.executeCommand("workbench.action.openSettings", "@ext:jackdaw.jackdaw");
    }
  }
}
