"""An OIDC provider on loopback: discovery, signing keys, and the code flow with PKCE.

with OidcProvider() as provider:
    hosted(home, **provider.settings)
    token = provider.token("ann", roles=["finance"])

Its login page asks nothing: it signs in `provider.user`, with `provider.claims`.
"""

import base64
import hashlib
import json
import secrets
import time
from collections import Counter
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

from tests.support.loopback import LoopbackServer

AUDIENCE = "tallytree"
CLIENT_ID = "tallytree-console"
_NEW_KEY = {
    "RS256": lambda: rsa.generate_private_key(65537, 2048),
    "ES256": lambda: ec.generate_private_key(ec.SECP256R1()),
    "EdDSA": ed25519.Ed25519PrivateKey.generate,
}


class OidcProvider(LoopbackServer):
    def __init__(self, client_secret=None):
        self.client_secret = client_secret
        # None refuses the sign-in, as a person who presses Cancel does.
        self.user = "ann"
        self.claims = {}
        self.lifetime = 3600
        self.down = False
        self.requests = Counter()
        self._grants = {}
        self._keys = {}
        self.rotate()
        super().__init__(_Handler)
        self.issuer = self.origin

    @property
    def settings(self):
        secret = {"oidc_client_secret": self.client_secret} if self.client_secret else {}
        return secret | {
            "sign_in": "oidc",
            "oidc_issuer": self.issuer,
            "oidc_audience": f"{AUDIENCE},{CLIENT_ID}",
            "oidc_client_id": CLIENT_ID,
        }

    def rotate(self, algorithm="RS256", *, keep_old=True):
        """Sign with another key from here on."""
        self.key_id = secrets.token_hex(4)
        new = {self.key_id: (algorithm, _NEW_KEY[algorithm]())}
        self._keys = self._keys | new if keep_old else new

    def token(self, user="ann", **claims):
        """A signed token. A claim that is None is left out."""
        now = int(time.time())
        usual = {"iss": self.issuer, "aud": AUDIENCE, "sub": user, "iat": now}
        claims = usual | {"exp": now + self.lifetime} | claims
        algorithm, key = self._keys[self.key_id]
        present = {name: value for name, value in claims.items() if value is not None}
        return jwt.encode(present, key, algorithm, headers={"kid": self.key_id})

    def discovery(self, _):
        return 200, {
            "issuer": self.issuer,
            "authorization_endpoint": f"{self.issuer}/authorize",
            "token_endpoint": f"{self.issuer}/token",
            "jwks_uri": f"{self.issuer}/jwks",
            "response_types_supported": ["code"],
            "subject_types_supported": ["public"],
            "id_token_signing_alg_values_supported": list(_NEW_KEY),
            "code_challenge_methods_supported": ["S256"],
        }

    def jwks(self, _):
        keys = [
            jwt.get_algorithm_by_name(algorithm).to_jwk(key.public_key(), as_dict=True)
            | {"kid": key_id, "alg": algorithm, "use": "sig"}
            for key_id, (algorithm, key) in self._keys.items()
        ]
        return 200, {"keys": keys}

    def authorize(self, asked):
        wanted = {"client_id": CLIENT_ID, "response_type": "code", "code_challenge_method": "S256"}
        complete = {"redirect_uri", "code_challenge"} <= asked.keys()
        if not (
            complete and wanted.items() <= asked.items() and "openid" in asked.get("scope", "")
        ):
            return 400, {"error": "invalid_request"}
        reply = {"error": "access_denied"}
        if self.user is not None:
            reply = {"code": secrets.token_hex(16)}
            self._grants[reply["code"]] = (asked, self.user, dict(self.claims))
        return (
            302,
            f"{asked['redirect_uri']}?{urlencode(reply | {'state': asked.get('state', '')})}",
        )

    def exchange(self, form):
        if (form.get("client_id"), form.get("client_secret")) != (CLIENT_ID, self.client_secret):
            return 401, {"error": "invalid_client"}
        refreshing = form.get("grant_type") == "refresh_token"
        grant = self._grants.pop(form.get("refresh_token" if refreshing else "code"), None)
        if grant is None or not (refreshing or _proves(form, grant[0])):
            return 400, {"error": "invalid_grant"}
        asked, user, claims = grant
        self._grants[refresh_token := secrets.token_hex(16)] = ({}, user, claims)
        return 200, {
            "token_type": "Bearer",
            "expires_in": self.lifetime,
            "access_token": self.token(user, **claims),
            "id_token": self.token(
                user, **{"aud": CLIENT_ID, "nonce": asked.get("nonce")} | claims
            ),
            "refresh_token": refresh_token,
        }


def _proves(form, asked):
    digest = hashlib.sha256(form.get("code_verifier", "").encode()).digest()
    challenge = base64.urlsafe_b64encode(digest).decode().rstrip("=")
    offered = (form.get("grant_type"), form.get("redirect_uri"), challenge)
    return offered == ("authorization_code", asked.get("redirect_uri"), asked.get("code_challenge"))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        provider, url = self.server.owner, urlsplit(self.path)
        routes = {
            "/.well-known/openid-configuration": provider.discovery,
            "/jwks": provider.jwks,
            "/authorize": provider.authorize,
        }
        self._answer(routes, dict(parse_qsl(url.query)))

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        scheme, _, encoded = self.headers.get("Authorization", "").partition(" ")
        if scheme == "Basic":
            client_id, _, secret = base64.b64decode(encoded).decode().partition(":")
            form |= {"client_id": client_id, "client_secret": secret or None}
        self._answer({"/token": self.server.owner.exchange}, form)

    def _answer(self, routes, arguments):
        provider, path = self.server.owner, urlsplit(self.path).path
        provider.requests[path] += 1
        if provider.down or path not in routes:
            self.send_error(503 if provider.down else 404)
            return
        status, content = routes[path](arguments)
        body = b"" if status == 302 else json.dumps(content).encode()
        self.send_response(status)
        self.send_header(*("Content-Type", "application/json") if body else ("Location", content))
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
