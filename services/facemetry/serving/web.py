"""The review app's files, which hold no data, and its session cookie."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route
from starlette.staticfiles import StaticFiles

_COOKIE = "facemetry_session"
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src 'self' blob:; media-src blob:; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "cache-control": "no-cache",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
}


def app_routes() -> list[BaseRoute]:
    files = StaticFiles(packages=[("facemetry_web", "static")])

    async def page(request: Request) -> Response:
        name = request.path_params.get("name", "index.html")
        response = await files.get_response(name, request.scope)
        response.headers.update(_HEADERS)
        if name.endswith(".js"):  # Windows' registry may call it plain text.
            response.headers["content-type"] = "text/javascript"
        return response

    return [Route("/", page), Route("/app/{name}", page)]


def bearer_in(request: Request) -> str:
    """The cookie counts only beside our own header, which no other site's page can send."""
    secret = request.cookies.get(_COOKIE) if "x-facemetry" in request.headers else None
    return request.headers.get("authorization") or (f"Bearer {secret}" if secret else "")


def with_session(request: Request, secret: str) -> Response:
    response = JSONResponse({})
    secure = request.url.scheme == "https"
    response.set_cookie(_COOKIE, secret, secure=secure, httponly=True, samesite="strict")
    return response
