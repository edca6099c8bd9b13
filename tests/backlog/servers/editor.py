"""An editor's side of the Language Server Protocol, over a real process."""

import json
import queue
import subprocess
import sys
import threading
from itertools import count
from pathlib import Path

CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Editor:
    def __init__(self, folder, encoding="utf-16", **capabilities):
        command = [Path(sys.executable).with_name("backlogc"), "lsp"]
        self.process = subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.folder, self.encoding, self.texts, self.published = folder, encoding, {}, []
        self._inbox, self._numbers = queue.Queue(), count(1)
        threading.Thread(target=self._listen, daemon=True).start()
        capabilities["general"] = {"positionEncodings": [encoding]}
        self.ask("initialize", processId=None, rootUri=folder.as_uri(), capabilities=capabilities)
        self.tell("initialized")

    def _listen(self):
        """Anything but the protocol ends this thread, and so fails the test."""
        out = self.process.stdout
        while first := out.readline():
            length = int(first.removeprefix(b"Content-Length: "))
            while out.readline().strip():
                pass
            self._inbox.put(json.loads(out.read(length)))

    def send(self, body):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def tell(self, method, **params):
        self.send(json.dumps({"jsonrpc": "2.0", "method": method, "params": params}).encode())

    def receive(self):
        message = self._inbox.get(timeout=300)
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published.append(message["params"])
        return message

    def ask(self, method, **params):
        """The result, or the error."""
        number = next(self._numbers)
        self.send(json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params}).encode())
        while (message := self.receive()).get("id") != number:
            pass
        return message.get("error") or message["result"]

    def uri(self, name):
        return (self.folder / name).as_uri()

    def type(self, name, text=None):
        """Opens the file, or changes its text."""
        text = (self.folder / name).read_text() if text is None else text
        document = {"uri": self.uri(name), "version": next(self._numbers)}
        if name in self.texts:
            self.tell("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])
        else:
            self.tell("textDocument/didOpen", textDocument=document | {"languageId": "markdown", "text": text})
        self.texts[name] = text

    def diagnostics(self, name):
        """The latest, once the server has caught up; `None` if it never sent any."""
        self.ask("textDocument/documentSymbol", textDocument={"uri": self.uri(name)})
        return next((each["diagnostics"] for each in reversed(self.published) if each["uri"] == self.uri(name)), None)

    def position(self, name, marked):
        """`marked` is some of the text, with `^` for the cursor."""
        text, (codec, size) = self.texts[name], CODECS[self.encoding]
        *above, before = text[: text.index(marked.replace("^", "")) + marked.index("^")].split("\n")
        return {"line": len(above), "character": len(before.encode(codec)) // size}

    def at(self, method, name, marked, **params):
        where = {"textDocument": {"uri": self.uri(name)}, "position": self.position(name, marked)}
        return self.ask(f"textDocument/{method}", **where, **params)

    def actions(self, name, marked):
        cursor = dict.fromkeys(("start", "end"), self.position(name, marked))
        where = {"textDocument": {"uri": self.uri(name)}, "range": cursor}
        return {
            each["title"]: each for each in self.ask("textDocument/codeAction", **where, context={"diagnostics": []})
        }

    def _offset(self, text, position):
        lines, (codec, size) = text.split("\n"), CODECS[self.encoding]
        before = lines[position["line"]].encode(codec)[: position["character"] * size].decode(codec)
        return sum(len(line) + 1 for line in lines[: position["line"]]) + len(before)

    def text_in(self, name, span):
        text = self.texts.get(name) or (self.folder / name).read_text()
        return text[self._offset(text, span["start"]) : self._offset(text, span["end"])]

    def apply(self, edit):
        for uri, changes in edit["changes"].items():
            name = uri.removeprefix(self.folder.as_uri() + "/")
            text = self.texts.get(name) or (self.folder / name).read_text()
            for change in reversed(changes):
                start, end = (self._offset(text, change["range"][side]) for side in ("start", "end"))
                text = text[:start] + change["newText"] + text[end:]
            self.type(name, text)

    def close(self):
        self.process.stdin.close()
        return self.process.wait(60)
