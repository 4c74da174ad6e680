"""Answers in JSON."""

from http import HTTPStatus

import msgspec
from aiohttp import web


def as_json(body: object, status: HTTPStatus = HTTPStatus.OK) -> web.Response:
    content = msgspec.json.encode(body)
    return web.Response(body=content, status=status.value, content_type="application/json")


def refusal(status: HTTPStatus, message: str, field: str | None = None) -> web.Response:
    return as_json({"error": message, "field": field} if field else {"error": message}, status)
