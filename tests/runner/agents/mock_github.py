"""A stand-in for GitHub's API on loopback, for `gh pr list` and `gh pr create`. `gh` takes it for a proxy."""

import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HOST = "github.localhost"


class MockGitHub(ThreadingHTTPServer):
    """Its branches are those of the repository `bare`. `refusals` has the status and words for an operation."""

    def __init__(self, bare):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.bare, self.pulls, self.refusals, self.owners = bare, [], {}, set()
        self.loses_answers = False
        threading.Thread(target=self.serve_forever, daemon=True).start()

    @property
    def environment(self):
        return {"GH_HOST": HOST, "GH_TOKEN": "dummy", "HTTP_PROXY": f"http://127.0.0.1:{self.server_port}"}

    def answer(self, query, variables):
        for operation, (status, words) in self.refusals.items():
            if operation in query:
                return status, {"message": words}
        if "createPullRequest" in query:
            return self._create(variables["input"])
        self.owners.add(variables["owner"])
        branch = variables.get("headBranch") or variables.get("headRefName")
        pulls = [each for each in self.pulls if each["headRefName"] == branch]
        repository = {
            "id": "R1",
            "name": "slugs",
            "owner": {"login": variables["owner"]},
            "viewerPermission": "WRITE",
            "defaultBranchRef": {"name": "main"},
            "pullRequests": {"nodes": pulls, "totalCount": len(pulls)},
        }
        return 200, {"data": {"repository": {key: value for key, value in repository.items() if key in query}}}

    def _create(self, asked):
        branch = f"refs/heads/{asked['headRefName']}"
        tip = subprocess.check_output(["git", "-C", self.bare, "rev-parse", "--verify", branch], text=True).strip()
        address = f"http://{HOST}/team/slugs/pull/{len(self.pulls) + 1}"
        self.pulls.append(asked | {"url": address, "state": "OPEN", "headRefOid": tip, "isCrossRepository": False})
        made = {"data": {"createPullRequest": {"pullRequest": {"id": "P1", "url": address}}}}
        return (502, {"message": "Bad gateway"}) if self.loses_answers else (200, made)


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status, answer = 401, {"message": "Requires authentication"}
        if self.headers["Authorization"] == "token dummy":
            status, answer = self.server.answer(request["query"], request.get("variables", {}))
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())
