"""Encrypts and signs a Web Push message. It sends nothing.

Importing pywebpush takes a fifth of a second, so it waits until a player asks for pushes.
"""

import base64
import hashlib

from yarl import URL

from farside.league.players.model import PushSet
from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal

SIGNATURE_LIFE_S = 12 * 3_600
KEY_CHARACTERS = range(87, 89)
SECRET_CHARACTERS = range(22, 25)


def new_private_key() -> bytes:
    from py_vapid import Vapid

    vapid = Vapid()
    vapid.generate_keys()
    return bytes(vapid.private_pem())


def _base64(raw: bytes) -> str:
    return base64.urlsafe_b64encode(raw).decode().rstrip("=")


class Sender:
    """This server, as push services know it (RFC 8292)."""

    def __init__(self, private_key: bytes, public_url: str) -> None:
        from py_vapid import Vapid

        self._vapid = Vapid.from_pem(private_key)
        # Its check of the contact refuses an address with a port.
        self._vapid.conf["no-strict"] = True
        self._contact = public_url if public_url.startswith("https://") else ""
        point = self._vapid.public_key.public_numbers()
        self.public_key = _base64(b"\x04" + point.x.to_bytes(32) + point.y.to_bytes(32))

    def seal(self, device: PushSet, payload: bytes, topic: str, life_s: int) -> tuple[bytes, dict[str, str]]:
        """The body and the headers. A push service keeps only the latest undelivered message of a topic."""
        from pywebpush import WebPusher

        pusher = WebPusher(
            {"endpoint": device.endpoint, "keys": {"p256dh": device.p256dh, "auth": device.auth}}
        )
        claims = {
            "aud": str(URL(device.endpoint).origin()),
            "exp": now_ms() // 1000 + SIGNATURE_LIFE_S,
            "sub": self._contact or device.site or "https://localhost",
        }
        headers = {
            **self._vapid.sign(claims),
            "Content-Encoding": "aes128gcm",
            "TTL": str(life_s),
            "Urgency": "high",
            # The push service can read this, and must not learn that two devices share a match.
            "Topic": _base64(hashlib.sha256(f"{device.auth} {topic}".encode()).digest()[:24]),
        }
        return pusher.encode(payload)["body"], headers

    def check(self, device: PushSet) -> None:
        """Refuses a subscription for which no message could be sealed."""
        from http_ece import ECEException
        from py_vapid import VapidException
        from pywebpush import WebPushException

        bad_keys = Refusal(
            "bad_request", "p256dh and auth must be the keys of a browser's push subscription."
        )
        if len(device.p256dh) not in KEY_CHARACTERS or len(device.auth) not in SECRET_CHARACTERS:
            raise bad_keys
        if (url := URL(device.endpoint)).user or url.password:
            raise Refusal("bad_request", "A push endpoint can't hold a username or a password.")
        try:
            self.seal(device, b"?", "", 0)
        except (ValueError, IndexError, ECEException, WebPushException):
            raise bad_keys from None
        except VapidException:
            raise Refusal("bad_request", "A push endpoint needs a host name or an IPv4 address.") from None
