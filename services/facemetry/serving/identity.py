"""Who a caller is: by one of our tokens, or by one of the hospital's OIDC provider."""

import hashlib
import secrets
import threading
import time
from dataclasses import dataclass

import jwt
import sqlalchemy as sa
from sqlalchemy.orm import Session

from facemetry.serving.refusals import Code
from facemetry.serving.site import Site
from facemetry.storage import tables as t
from facemetry_client import Refusal, api

ALL_STUDIES = "*"
DAY_S = 86_400
_PREFIX, _SESSION_PREFIX = "fmt_", "fms_"
_OIDC_SESSION_S = 3600
"""We would not hear of it if the provider withdrew a role."""
_ALGORITHMS = ["RS256", "RS384", "ES256", "ES384"]
_BURST_S = 2
ROLES = {name.removeprefix("ROLE_").lower(): int(role) for name, role in api.Role.items() if role}
Grants = list[tuple[int, str]]
_BY_HASH = sa.select(t.Token.__table__).where(t.Token.sha256 == sa.bindparam("sha256"))


@dataclass(frozen=True)
class Caller:
    id: str
    name: str
    grants: Grants
    sign_in_id: str = ""

    def studies(self, *roles: int) -> set[str]:
        return {study for role, study in self.grants if role in (api.ROLE_ADMIN, *roles)}

    def may(self, study_id: str, *roles: int) -> bool:
        return bool(self.studies(*roles) & {study_id, ALL_STUDIES})


def issue_token(session: Session, name: str, grants: Grants, days: float) -> tuple[t.Token, str]:
    secret = _PREFIX + secrets.token_urlsafe(32)
    token = t.Token(
        name=name, sha256=_hashed(secret), grants=grants, expires_s=time.time() + days * DAY_S
    )
    session.add(token)
    session.flush()
    return token, secret


def sign_in(session: Session, caller: Caller, lifetime_s: float) -> tuple[t.SignIn, str]:
    secret = _SESSION_PREFIX + secrets.token_urlsafe(32)
    lifetime_s = min(lifetime_s, _OIDC_SESSION_S) if caller.id.startswith("oidc:") else lifetime_s
    who = {"caller_id": caller.id, "name": caller.name, "grants": caller.grants}
    session.add(row := t.SignIn(id=_hashed(secret), expires_s=time.time() + lifetime_s, **who))
    return row, secret


def admin_token(site: Site, only_first: bool) -> str | None:
    with site.database.writing.begin() as session:
        if only_first and session.scalar(sa.select(t.Token.id).limit(1)):
            return None
        session.add(
            t.AuditEvent(caller_id="", caller_name="console", method="CreateToken", outcome="OK")
        )
        return issue_token(session, "admin", [(api.ROLE_ADMIN, ALL_STUDIES)], 365)[1]


def _hashed(secret: str) -> str:
    """A secret has 256 random bits, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode()).hexdigest()


def unauthenticated(reason: str, message: str) -> Refusal:
    return Refusal(Code.UNAUTHENTICATED, reason, message)


class Gate:
    """Lets known callers in, at no more than their rate."""

    def __init__(self, site: Site) -> None:
        self._site, url = site, site.settings.oidc_jwks_url
        self._keys = jwt.PyJWKClient(url, timeout=5) if url else None
        self._free_at_s: dict[str, float] = {}
        self._lock = threading.Lock()

    def admit(self, bearer: str) -> Caller:
        if not bearer:
            raise unauthenticated("TOKEN_MISSING", 'Send "authorization: Bearer TOKEN".')
        if bearer.startswith(_SESSION_PREFIX):
            caller = self._by_session(bearer)
        else:
            caller = (
                self._by_oidc(bearer) if self._keys and "." in bearer else self._by_token(bearer)
            )
        with self._lock:
            now_s = time.monotonic()
            free_at_s = max(self._free_at_s.get(caller.id, 0), now_s)
            if free_at_s - now_s > _BURST_S:
                raise Refusal(Code.RESOURCE_EXHAUSTED, "RATE_LIMITED", "Too many calls. Slow down.")
            self._free_at_s[caller.id] = free_at_s + 1 / self._site.settings.calls_per_s
        return caller

    def _by_token(self, secret: str) -> Caller:
        with self._site.database.glancing.connect() as connection:
            token = connection.execute(_BY_HASH, {"sha256": _hashed(secret)}).first()
        if token is None or token.revoked:
            raise unauthenticated("TOKEN_INVALID", "This token is not known, or was revoked.")
        if token.expires_s < time.time():
            raise unauthenticated("TOKEN_EXPIRED", "This token has expired.")
        return Caller(token.id, token.name, [(role, study) for role, study in token.grants])

    def _by_session(self, secret: str) -> Caller:
        with self._site.database.reading() as session:
            own = session.get(t.SignIn, _hashed(secret))
            token = session.get(t.Token, own.caller_id) if own else None
        if (
            not own
            or any(row and row.expires_s < time.time() for row in (own, token))
            or (token and token.revoked)
        ):
            raise unauthenticated("TOKEN_EXPIRED", "This session has ended. Sign in again.")
        return Caller(
            own.caller_id, own.name, [(role, study) for role, study in own.grants], own.id
        )

    def _signing_key(self, bearer: str) -> jwt.PyJWK:
        """Bound to the token's algorithm, as a provider's key need not name one."""
        assert self._keys
        if (algorithm := jwt.get_unverified_header(bearer).get("alg")) not in _ALGORITHMS:
            raise jwt.InvalidAlgorithmError
        published = self._keys.get_signing_key_from_jwt(bearer)
        return jwt.PyJWK(published.Algorithm.to_jwk(published.key, as_dict=True), algorithm)

    def _by_oidc(self, bearer: str) -> Caller:
        settings = self._site.settings
        try:
            claims = jwt.decode(
                bearer,
                self._signing_key(bearer),
                _ALGORITHMS,
                {"require": ["exp", "sub"]},
                audience=settings.oidc_audience,
                issuer=settings.oidc_issuer,
                leeway=30,
            )
        except jwt.PyJWKClientConnectionError as error:
            raise Refusal(
                Code.UNAVAILABLE, "OIDC_UNAVAILABLE", "The provider is unavailable."
            ) from error
        except jwt.ExpiredSignatureError as error:
            raise unauthenticated("TOKEN_EXPIRED", "This token has expired.") from error
        except jwt.PyJWTError as error:
            raise unauthenticated("TOKEN_INVALID", "This token is not valid here.") from error
        given, grants = claims.get(settings.oidc_roles_claim) or [], []
        for text in given.split() if isinstance(given, str) else given:
            # Without our prefix, "admin" would be anybody's admin.
            prefix, _, rest = str(text).partition(":")
            role, _, study = rest.partition(":")
            if prefix == "facemetry" and study and role.lower() in ROLES:
                grants.append((ROLES[role.lower()], study))
        name = claims.get("preferred_username") or claims["sub"]
        return Caller(f"oidc:{claims['sub']}", str(name), grants)
