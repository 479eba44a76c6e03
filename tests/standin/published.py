"""What GitHub publishes on npm: the description of its API, and real webhook payloads."""

import functools
import json
from pathlib import Path

import jsonschema
import pytest

PACKAGES = Path(__file__).resolve().parents[2] / ".testdata" / "node_modules" / "@octokit"
DESCRIPTION = PACKAGES / "openapi" / "generated" / "api.github.com.json"
EXAMPLES = PACKAGES / "webhooks-examples" / "api.github.com" / "index.json"


@functools.cache
def _load(path):
    return json.loads(path.read_bytes())


def load(path):
    if not path.exists():
        pytest.skip("needs GitHub's published data: install npm, and `make test` fetches it")
    return _load(path)


def _plain(node):
    """OpenAPI 3.0 as JSON Schema, which also refuses the keys that an object doesn't list."""
    if isinstance(node, list):
        return [_plain(each) for each in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        return _plain(functools.reduce(dict.get, node["$ref"].split("/")[1:], _load(DESCRIPTION)))
    schema = {key: _plain(value) for key, value in node.items()}
    if schema.get("nullable") is True and "type" in schema:
        schema["type"] = [schema["type"], "null"]
    if node.get("type") == "object" and "properties" in node:
        schema.setdefault("additionalProperties", False)
    return schema


def _fits(template, path):
    return len(template) == len(path) and all(
        given.isdecimal() if name.endswith(("number}", "_id}")) else name == given or name.startswith("{")
        for name, given in zip(template, path, strict=True)
    )


@functools.cache
def _operation(method, path):
    for template, item in _load(DESCRIPTION)["paths"].items():
        if method.lower() in item and _fits(template.split("/"), path.split("/")):
            return _plain({key: item[method.lower()].get(key) for key in ("parameters", "requestBody")})
    return None


def violations(method, path, query, body):
    """How a request departs from the description. Without the description, one test skips to say so."""
    if not DESCRIPTION.exists():
        return []
    if (operation := _operation(method, path)) is None:
        return [f"{method} {path} is not in the description"]
    parameters = {
        each["name"]: each["schema"] for each in operation["parameters"] or () if each["in"] == "query"
    }
    typed = {name: int(value) if value.isdecimal() else value for name, value in query.items()}
    checks = [({"properties": parameters, "additionalProperties": False}, typed)]
    if operation["requestBody"]:
        checks.append((operation["requestBody"]["content"]["application/json"]["schema"], body))
    elif body is not None:
        return [f"{method} {path} takes no body"]
    errors = (
        error for schema, value in checks for error in jsonschema.Draft4Validator(schema).iter_errors(value)
    )
    return [f"{method} {path}: {error.message[:300]}" for error in errors]
