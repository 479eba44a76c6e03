"""The stand-in as a self-managed GitLab."""

import json
import uuid
from typing import ClassVar

from tests.standin.site import REPOSITORY, TOKEN, USERS, Site, refuse

PROJECT = "/projects/(?:1|team%2Fengine)"
NOTES = rf"{PROJECT}/merge_requests/(\d+)/notes"


class GitLab(Site):
    kind, prefix, page_size, comment_limit = "gitlab", "/api/v4", 20, 1_000_000
    pull_ref = "refs/merge-requests/{}/head"

    def admit(self, request, path):
        body = (request.body or {}).get("body", "")
        self.violations += [f"a quick action: {line}" for line in body.splitlines() if line.startswith("/")]
        return "bot" if request.token == TOKEN else refuse(401, "401 Unauthorized")

    def as_pull(self, pull):
        return {
            "iid": pull.number,
            "title": pull.title,
            "author": {"username": "stranger"},
            "web_url": f"{self.url}/{REPOSITORY}/-/merge_requests/{pull.number}",
            "state": "opened" if pull.state == "open" else pull.state,
            "sha": pull.head,
            "source_branch": f"topic-{pull.number}",
            "target_branch": pull.target,
            "source_project_id": 2 if pull.fork else 1,
            "target_project_id": 1,
            "draft": pull.draft,
            "labels": pull.labels,
            "updated_at": pull.updated_at,
        }

    def as_comment(self, made):
        author = {"username": made.user, "id": USERS[made.user]}
        return {"id": made.id, "author": author, "body": made.body, "created_at": made.at, "system": False}

    def webhook(self, secret, pull=None, comment=None, **payload):
        payload = {"object_kind": "push"} | payload
        if comment:
            note = {"id": comment.id, "note": comment.body, "author_id": USERS[comment.user]}
            payload = {"object_kind": "note", "object_attributes": note | {"noteable_type": "MergeRequest"}}
            payload |= {"user": {"username": comment.user}, "merge_request": {"iid": comment.number}}
        elif pull:
            payload = {
                "object_kind": "merge_request",
                "object_attributes": {"iid": pull.number, "action": "update"},
            }
        body = json.dumps({"project": {"path_with_namespace": REPOSITORY}} | payload).encode()
        return {"X-Gitlab-Token": secret, "Idempotency-Key": str(uuid.uuid4())}, body

    def _pulls(self, request):
        order = "updated_at" if request.query.get("order_by") == "updated_at" else "number"
        pulls = sorted(self.pulls.values(), key=lambda each: getattr(each, order), reverse=True)
        self.page(request, list(map(self.as_pull, pulls)))

    def _notes(self, request, number):
        found = [self.as_comment(each) for each in self.comments if each.number == int(number)]
        self.page(request, found if request.query.get("sort") == "asc" else found[::-1])

    def _member(self, request, user_id):
        level = {"1": 30, "2": 40, "3": 20}.get(user_id) or refuse(404, "404 Not found")
        return {"access_level": level, "state": "active"}

    def _set_status(self, request, sha):
        body, latest = request.body, self.status(sha)
        if (
            body["state"] not in ("pending", "running", "success", "failed", "canceled")
            or len(body["description"]) > 255
        ):
            refuse(400, "state does not have a valid value")
        if latest and latest["status"] == body["state"] == "pending":
            refuse(400, "Cannot transition status via :enqueue from :pending")
        if not body.get("ref"):
            refuse(404, "404 References for commit Not Found")
        return self.add_status(sha, status=body["state"], **body)

    routes: ClassVar = {
        "GET /user": lambda self, request: {"username": request.user},
        f"GET {PROJECT}": lambda self, request: {"id": 1},
        f"GET {PROJECT}/merge_requests": _pulls,
        rf"GET {PROJECT}/merge_requests/(\d+)": lambda self, request, number: self.as_pull(self.pull(number)),
        rf"GET {PROJECT}/repository/commits/(\w+)/merge_requests": lambda self, request, sha: self.page(
            request,
            [self.as_pull(each) for each in self.pulls.values() if sha in (each.head, *each.merged_as)],
        ),
        rf"GET {PROJECT}/members/all/(\d+)": _member,
        f"GET {NOTES}": _notes,
        f"POST {NOTES}": lambda self, request, number: self.as_comment(
            self.say(self.pull(number), request.user, request.body["body"])
        ),
        rf"PUT {NOTES}/(\d+)": lambda self, request, number, note_id: self.as_comment(
            self.rewrite(note_id, request.user, request.body["body"])
        ),
        rf"GET {PROJECT}/repository/commits/(\w+)/statuses": lambda self, request, sha: list(
            filter(None, [self.status(sha)])
        ),
        rf"POST {PROJECT}/statuses/(\w+)": _set_status,
    }
