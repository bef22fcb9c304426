"""A folder of files for the browser, held in memory and named by a digest of its contents."""

import hashlib
from pathlib import Path

CONTENT_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".jpg": "image/jpeg",
    ".js": "text/javascript; charset=utf-8",
    ".md": "text/markdown; charset=utf-8",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
    ".webmanifest": "application/manifest+json",
    ".webp": "image/webp",
    ".woff2": "font/woff2",
}


def digest_of(files: dict[str, bytes]) -> str:
    digest = hashlib.blake2b(digest_size=6)
    for name, body in files.items():
        digest.update(b"%b %d %b" % (name.encode(), len(body), body))
    return digest.hexdigest()


class WebFolder:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._stamps: dict[Path, tuple[int, int]] | None = None
        self.files: dict[str, bytes] = {}
        self.digest = ""

    def reread(self) -> bool:
        """Whether anything has changed on disk."""
        stamps = {}
        for path in sorted(self._path.rglob("*")):
            if path.suffix in CONTENT_TYPES and not path.name.startswith(".") and path.is_file():
                stat = path.stat()
                stamps[path] = (stat.st_mtime_ns, stat.st_size)
        if stamps == self._stamps:
            return False
        self.files = {path.relative_to(self._path).as_posix(): path.read_bytes() for path in stamps}
        self._stamps = stamps
        self.digest = digest_of(self.files)
        return True
