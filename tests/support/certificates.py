"""A self-signed certificate for loopback."""

import shutil
import subprocess

import pytest


def self_signed(folder, days=90):
    """The paths of the certificate and its key."""
    if not shutil.which("openssl"):
        pytest.fail("The TLS tests make their certificate with the `openssl` command.")
    folder.mkdir(exist_ok=True)
    cert, key = folder / "cert.pem", folder / "key.pem"
    subprocess.run(
        [
            *("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", str(days)),
            *("-subj", "/CN=localhost", "-addext", "subjectAltName=IP:127.0.0.1,DNS:localhost"),
            *("-out", cert, "-keyout", key),
        ],
        check=True,
        capture_output=True,
    )
    return str(cert), str(key)
