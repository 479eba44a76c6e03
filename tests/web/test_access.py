"""Who may do what: every route, tokens' ends, public projects, and signing in."""

import re
from datetime import timedelta

import pytest
from fastapi.routing import iter_route_contexts
from fastapi.testclient import TestClient
from sqlalchemy import update

from tests.web.service import outcome
from tracker.store import tokens
from tracker.store.columns import now
from tracker.store.models import Scope
from tracker.store.models.projects import LinkRow, SignInRow, TokenRow
from tracker.workflows import access, projects

# A route that is not named here must need a reader to get it, and a writer for anything else.
OPEN = {"/healthz", "/api/v1/openapi.json", "/sign-in", "/sign-out", "/static", "/static/plotly"}
LISTS = {"/", "/api/v1/projects"}
SIGNED = {"/api/v1/projects/{project}/webhook"}
FOR_AGENTS = re.compile(r"/api/v1/(agents|jobs)\b")
TRIAGE = "/api/v1/projects/engine/alerts/1/triage"


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def browser(service, token=None, url="http://127.0.0.1"):
    client = TestClient(service.client.app, base_url=url)
    if token:
        client.post("/sign-in", json={"token": token}).raise_for_status()
    return client


def csrf(client, project="engine"):
    page = client.get(f"/projects/{project}").text
    return {"X-CSRF-Token": re.search(r'name="csrf" content="(\w+)"', page)[1]}


def change(service, row, **values):
    with service.database.write() as session:
        session.execute(update(row).values(**values))


def link(service, project=None):
    with service.database.write() as session:
        found = project and projects.existing(session, project)
        return access.link(session, "http://127.0.0.1", found, Scope.WRITE, "Linked").partition("#")[2]


def routes(service):
    for route in iter_route_contexts(service.client.app.routes):
        if route.path not in OPEN | LISTS:
            url = re.sub(r"\{\w+\}", "1", route.path.replace("{project}", "engine").replace("{sha}", "a" * 7))
            yield from ((method, route.path, url) for method in route.methods)


@pytest.mark.parametrize("public", [False, True])
def test_every_route_refuses_strangers_weaker_roles_and_other_projects(service, public):
    service.create("other", follow=False)
    theirs = service.tokens["admin"]
    service.create(follow=False)
    with service.database.write() as session:
        projects.existing(session, "engine").public = public
    stranger, neighbour = browser(service), browser(service, theirs)
    reader, writer = (browser(service, service.tokens[scope]) for scope in ("read", "write"))
    proofs = {reader: csrf(reader), neighbour: csrf(neighbour, "other")}
    walked = list(routes(service))
    assert len(walked) > 40
    for method, path, url in walked:

        def status(client=stranger, headers=None, method=method, url=url):
            return client.request(method, url, headers=headers or proofs.get(client)).status_code

        by_scope = {scope: status(headers=bearer(token)) for scope, token in service.tokens.items()}
        if path in SIGNED:
            assert {status(), *by_scope.values()} == {401}, path
            continue
        needs = {"agent"} if FOR_AGENTS.match(path) else {"read", "write"} if method == "GET" else {"write"}
        assert {scope for scope, code in by_scope.items() if code not in (401, 403)} == needs | {"admin"}, (
            path
        )
        assert status(headers=bearer("lt_unknown")) == 401, path
        shown = public and method == "GET" and "{project}" in path
        assert (status() != 401, status(neighbour) != 401) == (shown, shown), path
        # The other routes act on the token's own project.
        if "{project}" in path:
            assert status(headers=bearer(theirs)) == 403, path
        if method != "GET":
            assert status(reader) in (401, 403), path
            assert status(writer) == 403, f"{path} took a cookie without the page's proof"


def test_ids_do_not_reach_into_another_project(service):
    service.started().land(outcome("slower", 2))
    service.create("other")
    for method, path, url in routes(service):
        if "{project}" in path and "{id}" in path and method != "PUT":
            body = {"action": "expected"}
            response = service.client.request(
                method, url.replace("engine", "other"), headers=bearer(service.tokens["admin"]), json=body
            )
            assert response.status_code == 404, path


def test_a_private_project_is_neither_listed_nor_told_from_a_missing_one(service):
    service.create(follow=False)
    stranger = browser(service)
    assert stranger.get("/api/v1/projects").json() == {"projects": []}
    assert (stranger.get("/").status_code, "engine" in stranger.get("/").text) == (401, False)
    for prefix in ("", "/api/v1"):
        hidden, missing = (stranger.get(f"{prefix}/projects/{name}/series") for name in ("engine", "nothing"))
        assert (hidden.status_code, hidden.text) == (401, missing.text)
    assert stranger.get("/api/v1/projects", headers=bearer(service.tokens["agent"])).json()["projects"] == []
    assert browser(service, service.tokens["read"]).get("/").url.path == "/projects/engine"


@pytest.mark.parametrize(("column", "word"), [("expires_at", "expired"), ("revoked_at", "revoked")])
def test_a_token_that_ends_takes_its_sign_ins_along(service, column, word):
    service.create(follow=False)
    client = browser(service, service.tokens["read"])
    assert client.get("/projects/engine").status_code == 200
    change(service, TokenRow, **{column: now()})
    assert client.get("/projects/engine").status_code == 401
    assert service.api("GET", "/projects/engine/alerts").json() == {"detail": f"the token is {word}"}
    assert client.post("/sign-in", json={"token": service.tokens["read"]}).status_code == 401


def test_actions_need_a_person_and_a_current_page(service):
    service.started().land(outcome("slower", 2))
    nobody = projects.create_token(service.database, "engine", Scope.ADMIN)
    body = {"action": "acknowledge"}
    assert "personal" in service.client.post(TRIAGE, json=body, headers=bearer(nobody)).json()["detail"]
    assert "not personal" in service.client.post("/sign-in", json={"token": nobody}).json()["detail"]
    client, other = (browser(service, f" {service.tokens['write']}\n") for _ in range(2))
    assert client.post(TRIAGE, json=body, headers=csrf(other)).status_code == 403
    assert service.alerts()[0]["state"] == "open"
    assert client.post(TRIAGE, json=body, headers=csrf(client)).json()["state"] == "acknowledged"


def test_the_cookie(service, tmp_path):
    service.create(follow=False)
    body = {"token": service.tokens["write"]}
    remote = browser(service, url="http://laptime.example.com")
    assert "HTTPS" in remote.post("/sign-in", json=body).json()["detail"]
    proxied = remote.post("/sign-in", json=body, headers={"Origin": "https://laptime.example.com"})
    assert {"HttpOnly", "Secure", "SameSite=lax"} <= set(proxied.headers["set-cookie"].split("; "))
    client = browser(service)
    assert client.post("/sign-in", json=body, headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403
    first, second = (client.post("/sign-in", json=body).cookies["laptime"] for _ in range(2))
    stored = b"".join(file.read_bytes() for file in tmp_path.glob("laptime.db*"))
    page = client.get("/projects/engine").text
    assert not any(secret in page or secret.encode() in stored for secret in (second, body["token"]))
    with service.database.read() as session:
        assert (len(tokens.of_cookie(session, first)), len(tokens.of_cookie(session, second))) == (0, 1)
    assert client.post("/sign-out").status_code == 403
    client.post("/sign-out", headers=csrf(client)).raise_for_status()
    assert client.get("/projects/engine", headers={"Cookie": f"laptime={second}"}).status_code == 401


def test_a_browser_keeps_a_sign_in_for_each_project_until_it_ends(service):
    service.create("other", follow=False)
    client = browser(service, service.tokens["read"])
    service.create(follow=False)
    client.post("/sign-in", json={"token": service.tokens["write"]})
    assert re.findall(r'href="/projects/(\w+)"', client.get("/").text) == ["engine", "other"]
    change(service, SignInRow, expires_at=now())
    assert client.get("/").status_code == 401


def test_a_link_works_once_and_for_a_day(service):
    client, code = browser(service), link(service)
    assert "no project yet" in client.post("/sign-in", json={"token": code}).json()["detail"]
    service.create(follow=False)
    service.create("other", follow=False)
    assert client.get("/projects/engine", headers=bearer(code)).status_code == 401
    assert client.post("/sign-in", json={"token": code}).json() == {"url": "/"}
    assert "Linked" in client.get("/projects/other").text
    assert browser(service).post("/sign-in", json={"token": code}).status_code == 401
    narrow = browser(service, link(service, "engine"))
    assert [narrow.get(f"/projects/{name}").status_code for name in ("engine", "other")] == [200, 401]
    late = link(service)
    change(service, LinkRow, expires_at=now() - timedelta(seconds=1))
    assert "expired" in client.post("/sign-in", json={"token": late}).json()["detail"]


def test_signing_in_leads_only_to_our_own_pages(service):
    for elsewhere in ("https://example.com", "//example.com", "javascript:x", "/\\example.com"):
        assert 'data-next="{url}"' in service.client.get("/sign-in", params={"next": elsewhere}).text
