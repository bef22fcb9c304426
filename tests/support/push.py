"""A browser's end of Web Push, written from RFC 8291 and RFC 8292, and a push service on loopback."""

import base64
import json
import os
import queue
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.support.tables import WAIT_S_MAX

CURVE = ec.SECP256R1()


def encoded(raw):
    return base64.urlsafe_b64encode(raw).decode().rstrip("=")


def decoded(text):
    return base64.urlsafe_b64decode(text + "==")


class Device:
    """One subscription. The service answers its pushes with `status`."""

    def __init__(self, origin, name):
        self.origin, self.endpoint, self.status = origin, f"{origin}/{name}", 201
        self.posts = queue.Queue()
        self._key, self._secret = ec.generate_private_key(CURVE), os.urandom(16)
        self._point = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.keys = {"p256dh": encoded(self._point), "auth": encoded(self._secret)}

    def next(self, server_key):
        """The next message, which must be signed with that key."""
        headers, body = self.posts.get(timeout=WAIT_S_MAX)
        assert headers["Content-Encoding"] == "aes128gcm"
        assert 0 < int(headers["TTL"]) <= 86_400
        assert len(headers["Topic"]) <= 32
        self._check_signature(headers["Authorization"], server_key)
        return json.loads(self._decrypt(body))

    def _check_signature(self, authorization, server_key):
        token, key = authorization.removeprefix("vapid t=").split(",k=")
        signed, _, signature = token.rpartition(".")
        halves = (int.from_bytes(half) for half in (decoded(signature)[:32], decoded(signature)[32:]))
        signer = ec.EllipticCurvePublicKey.from_encoded_point(CURVE, decoded(server_key))
        signer.verify(encode_dss_signature(*halves), signed.encode(), ec.ECDSA(SHA256()))
        claims = json.loads(decoded(signed.partition(".")[2]))
        assert (key, claims["aud"], claims["sub"][:8]) == (server_key, self.origin, "https://")
        assert 0 < claims["exp"] - time.time() <= 86_400

    def _decrypt(self, body):
        salt, point, sealed = body[:16], body[21:86], body[86:]
        shared = self._key.exchange(ec.ECDH(), ec.EllipticCurvePublicKey.from_encoded_point(CURVE, point))
        material = HKDF(SHA256(), 32, self._secret, b"WebPush: info\0" + self._point + point).derive(shared)
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(material)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(material)
        return AESGCM(key).decrypt(nonce, sealed, None).rstrip(b"\0").removesuffix(b"\2")


@contextmanager
def push_service():
    """Gives the function that makes a Device."""
    devices = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            device = devices[int(self.path[1:])]
            device.posts.put((self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(device.status)
            self.end_headers()

        def log_message(self, *_):
            pass

    def new_device():
        devices.append(Device(f"http://127.0.0.1:{server.server_port}", len(devices)))
        return devices[-1]

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield new_device
        finally:
            server.shutdown()
