"""The public ports' certificate, which is read again when its files change. Open connections carry on."""

import ssl
from pathlib import Path
from typing import Any

import grpc

from farside.runtime.logs import Log
from farside.runtime.settings import Settings
from farside.runtime.settings_check import tls_context

CHECK_EVERY_S = 10.0

log = Log(__name__)


class Certificate:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._files = self._read()
        self._fault = ""
        first = tls_context(settings)
        assert first
        self._latest = self.for_http = first
        # Loading into the first context would keep the old certificate too, if the key's type had changed.
        first.sni_callback = self._choose
        self._renewed: grpc.ServerCertificateConfiguration | None = None
        self.for_grpc = grpc.dynamic_ssl_server_credentials(
            grpc.ssl_server_certificate_configuration([self._files]), self._news_for_grpc
        )

    async def refresh(self) -> None:
        """A renewal writes two files, so a pair that doesn't match is left until it does."""
        try:
            if (files := self._read()) == self._files:
                return
            context = tls_context(self._settings)
            if context is None or files != self._read():
                return
        except (OSError, ValueError) as error:
            if str(error) != self._fault:
                log.warning("can't read the new certificate, so the old one stays", cause=str(error))
            self._fault = str(error)
            return
        self._files, self._latest, self._fault = files, context, ""
        self._renewed = grpc.ssl_server_certificate_configuration([files])
        log.info("read a new certificate")

    def _news_for_grpc(self) -> Any:
        """gRPC asks at each handshake. None keeps the certificate that it has."""
        return self._renewed

    def _read(self) -> tuple[bytes, bytes]:
        return Path(self._settings.tls_key).read_bytes(), Path(self._settings.tls_cert).read_bytes()

    def _choose(self, connection: ssl.SSLObject | ssl.SSLSocket, _name: str | None, _first: object) -> None:
        connection.context = self._latest
