// Starts `skirmish lsp`. Colouring needs no server, and works even if that fails.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

async function start(watcher) {
  const command = vscode.workspace.getConfiguration("skirmishlang").get("command");
  // Windows looks for a command in the current folder first, which must not be a stranger's.
  const server = { command, args: ["lsp"], options: { cwd: __dirname } };
  client = new LanguageClient("skirmishlang", "Skirmishlang", server, {
    documentSelector: [{ language: "skirm" }],
    synchronize: { fileEvents: watcher },
  });
  try {
    await client.start();
  } catch {
    explainFailure(command);
  }
}

// An error with a button stays on the screen, as the client's own cryptic one does.
async function explainFailure(command) {
  const message =
    `"${command} lsp" did not start. Install skirmishlang with its extra "lsp", ` +
    'or give the full path of skirmish in the setting "skirmishlang.command".';
  if (await vscode.window.showErrorMessage(message, "Open the setting")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "skirmishlang.command");
  }
}

async function deactivate() {
  if (client?.isRunning()) await client.stop();
}

async function activate(context) {
  const watcher = vscode.workspace.createFileSystemWatcher("**/*.skirm");
  const restart = vscode.workspace.onDidChangeConfiguration(async (change) => {
    if (!change.affectsConfiguration("skirmishlang.command")) return;
    await deactivate();
    await start(watcher);
  });
  context.subscriptions.push(watcher, restart);
  await start(watcher);
}

module.exports = { activate, deactivate };
