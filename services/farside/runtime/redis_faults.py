"""Tells what only the host can mend from an outage, which ends by itself."""

import re

_LASTING = {
    r"WRONGPASS|invalid username-password|without any password": "refused the password in its URL",
    r"NOAUTH|Authentication required|must be called with the client already auth": (
        "demands a password, and its URL has none"
    ),
    r"no permissions to run the '([\w|-]+)'": "has an ACL that forbids this user the command {}",
    r"NOPERM|[Nn]o permissions|ACL failure|user executing the script": (
        "has an ACL that forbids this user a key or a command"
    ),
    r"certificate verify failed: ([^(]*[^(. ])": "has an untrusted certificate ({}): see ssl_ca_certs",
    r"ALERT_(?:CERTIFICATE|UNKNOWN_CA|BAD_CERT)": "demands a certificate that it trusts: see ssl_certfile",
    r"WRONG_VERSION_NUMBER": "doesn't speak TLS on that port",
    r"running in protected mode": "is in protected mode, and needs a password",
    r"DB index is out of range|SELECT is not allowed": "has no database of that number",
    r"cluster support disabled": "isn't a cluster, so its URL must not have +cluster",
}


class Unusable(OSError):
    """`cause` follows "The store" or "The broker" in a sentence, and quotes no password and no key."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"it {cause}")
        self.cause = cause


def as_unusable(error: BaseException) -> Unusable | None:
    """It goes by Redis's and OpenSSL's own words, which every client passes on."""
    if isinstance(error, Unusable):
        return error
    for pattern, cause in _LASTING.items():
        if found := re.search(pattern, str(error)):
            return Unusable(cause.format(*found.groups()))
    return None
