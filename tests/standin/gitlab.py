"""The stand-in as a self-managed GitLab."""

import json
import uuid
from datetime import datetime, timedelta
from typing import ClassVar

from tests.standin.site import REPOSITORY, TOKEN, USERS, Site, refuse

NEXT_TOKEN = "token-of-the-next-bot"
PROJECT = "/projects/(?:1|team%2Fengine)"
NOTES = rf"{PROJECT}/merge_requests/(\d+)/notes"


class GitLab(Site):
    kind, prefix, page_size, comment_limit = "gitlab", "/api/v4", 20, 1_000_000
    pull_ref = "refs/merge-requests/{}/head"

    def __init__(self, folder):
        super().__init__(folder)
        self.pipelines = []

    def admit(self, request, path):
        body = (request.body or {}).get("body", "")
        self.violations += [f"a quick action: {line}" for line in body.splitlines() if line.startswith("/")]
        return {TOKEN: "bot", NEXT_TOKEN: "next-bot"}.get(request.token) or refuse(401, "401 Unauthorized")

    def touch(self, pull):
        """Comments advance `updated_at` at most once a minute."""
        if self._clock - datetime.fromisoformat(pull.updated_at) > timedelta(minutes=1):
            self.change(pull)

    def run_pipeline(self, pull, **facts):
        """By default a merge request pipeline. It becomes the head pipeline."""
        usual = {"sha": pull.head, "ref": self.pull_ref.format(pull.number)}
        pull.pipeline = self._add_pipeline(**usual | facts)
        return pull.pipeline

    def _add_pipeline(self, **facts):
        self.pipelines.append({"id": next(self._ids), "project_id": 1} | facts)
        return self.pipelines[-1]

    def _pipeline_for(self, sha, body):
        """The newest that matches, or a new external one. On a source branch it becomes the head pipeline."""
        wanted = {"project_id": 1, "sha": sha, "ref": body["ref"]}
        named = [each for each in self.pipelines if body.get("pipeline_id") in (None, each["id"])]
        found = next((each for each in reversed(named) if wanted.items() <= each.items()), None)
        found = found or self._add_pipeline(**wanted)
        for pull in self.pulls.values():
            if (f"topic-{pull.number}", pull.head) == (body["ref"], sha):
                pull.pipeline = found
        return found

    def _statuses(self, request, sha):
        asked = {key: request.query[key] for key in ("name", "ref", "pipeline_id") if key in request.query}
        found = [each for each in self.statuses if each["sha"] == sha]
        self.page(request, [each for each in found if all(str(each[key]) == asked[key] for key in asked)])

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
        body = request.body
        if (
            body["state"] not in ("pending", "running", "success", "failed", "canceled")
            or len(body["description"]) > 255
        ):
            refuse(400, "state does not have a valid value")
        if not body.get("ref"):
            refuse(404, "404 References for commit Not Found")
        body["pipeline_id"] = self._pipeline_for(sha, body)["id"]
        earlier = [each["status"] for each in self.statuses if each["pipeline_id"] == body["pipeline_id"]]
        if earlier[-1:] == [body["state"]] == ["pending"]:
            refuse(400, "Cannot transition status via :enqueue from :pending")
        return self.add_status(sha, status=body["state"], **body)

    def _pull(self, request, number):
        """Lists lack the head pipeline."""
        pull = self.pull(number)
        return self.as_pull(pull) | {"head_pipeline": getattr(pull, "pipeline", None)}

    routes: ClassVar = {
        "GET /user": lambda self, request: {"username": request.user},
        f"GET {PROJECT}": lambda self, request: {"id": 1},
        f"GET {PROJECT}/merge_requests": _pulls,
        rf"GET {PROJECT}/merge_requests/(\d+)": _pull,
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
        rf"GET {PROJECT}/repository/commits/(\w+)/statuses": _statuses,
        rf"POST {PROJECT}/statuses/(\w+)": _set_status,
    }
