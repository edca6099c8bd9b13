const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const server = { command: workspace.getConfiguration("backlogc").get("command"), args: ["lsp"] };
  client = new LanguageClient("backlogc", server, { documentSelector: [{ scheme: "file", language: "markdown" }] });
  return client.start();
};

exports.deactivate = () => client?.stop();
