"""GitLab, hosted or self-managed, with an access token."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any
from urllib.parse import quote

from tracker.forges.forge import Comment, Connection, Forge, Place, Pull, Status
from tracker.forges.http import Api, Refused

_STATES = {"neutral": "success", "failure": "failed", "error": "failed", "cancelled": "canceled"}
DEVELOPER = 30
_OWN_REFS = "refs/merge-requests/"


def _pull(data: Any) -> Pull:
    fork = data["source_project_id"] != data["target_project_id"]
    return Pull(
        number=data["iid"],
        title=data["title"],
        author=(data["author"] or {}).get("username", ""),
        url=data["web_url"],
        # It is locked for the moment of its merge.
        state="open" if data["state"] in ("opened", "locked") else data["state"],
        head=data["sha"],
        ref=f"{_OWN_REFS}{data['iid']}/head" if fork else data["source_branch"],
        target=data["target_branch"],
        fork=fork,
        draft=data["draft"],
        labels=data["labels"],
        updated_at=data["updated_at"],
    )


class GitLab(Forge):
    def __init__(self, connection: Connection) -> None:
        self._project = f"/projects/{quote(connection.repository, safe='')}"
        self._api = Api(connection.api_url, lambda: f"Bearer {connection.secret}")
        self._name = ""

    def verify(self) -> None:
        self._api.call("GET", self._project)

    def is_own(self, comment: Comment) -> bool:
        self._name = self._name or self._api.call("GET", "/user")["username"]
        return comment.user == self._name

    def pull(self, number: int) -> Pull:
        return _pull(self._api.call("GET", f"{self._project}/merge_requests/{number}"))

    def recent_pulls(self) -> Iterator[Pull]:
        path = f"{self._project}/merge_requests"
        return map(_pull, self._api.pages(path, state="all", order_by="updated_at", sort="desc"))

    def pulls_of(self, commit: str) -> Iterator[Pull]:
        return map(_pull, self._api.pages(f"{self._project}/repository/commits/{commit}/merge_requests"))

    def may_write(self, comment: Comment) -> bool:
        try:
            member = self._api.call("GET", f"{self._project}/members/all/{comment.user_id}")
        except Refused as refusal:
            if refusal.status != 404:
                raise
            return False
        return bool(member["access_level"] >= DEVELOPER and member["state"] == "active")

    def comments(self, number: int, since: datetime | None = None) -> Iterator[Comment]:
        for note in self._api.pages(self._notes(number), order_by="created_at", sort="asc"):
            # GitLab's own notes quote commit titles, in the name of whoever pushed.
            if not note["system"]:
                yield Comment(
                    id=note["id"],
                    user=note["author"]["username"],
                    user_id=note["author"]["id"],
                    body=note["body"],
                    created_at=note["created_at"],
                )

    def post(self, number: int, body: str) -> int:
        return int(self._api.call("POST", self._notes(number), {"body": body})["id"])

    def edit(self, number: int, comment_id: int, body: str) -> None:
        self._api.call("PUT", f"{self._notes(number)}/{comment_id}", {"body": body})

    def set_status(self, status: Status) -> None:
        state = _STATES.get(status.state, status.state)
        body = {"state": state, "name": status.name, "description": status.description}
        link = {"target_url": status.url} if status.url else {}
        path = f"{self._project}/repository/commits/{status.commit}/statuses"
        for where in [self._pipeline(each, status.commit) for each in status.places] or [{}]:
            found = self._api.pages(path, name=status.name, **where)
            latest: Any = max(found, key=lambda each: each["id"], default={})
            # GitLab refuses to go from pending to pending, whatever the description.
            if latest.get("status") != state or (
                state != "pending" and latest["description"] != status.description
            ):
                self._api.call("POST", f"{self._project}/statuses/{status.commit}", body | link | where)

    def _pipeline(self, place: Place, commit: str) -> dict[str, Any]:
        """A status that matches no pipeline makes one; on the source branch that is the new head pipeline."""
        data = self._api.call("GET", f"{self._project}/merge_requests/{place.pull}")
        head = data.get("head_pipeline") or {}
        if (head.get("project_id"), head.get("sha")) == (data["target_project_id"], commit):
            return {"ref": head["ref"], "pipeline_id": head["id"]}
        has_own = head.get("ref", "").startswith(_OWN_REFS)
        return {"ref": f"{_OWN_REFS}{place.pull}/head" if has_own else place.ref}

    def _notes(self, number: int) -> str:
        return f"{self._project}/merge_requests/{number}/notes"
