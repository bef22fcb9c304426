"""A program that installs one conda-forge package, with no root: `python -m … SPEC PREFIX`."""

import asyncio
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory


async def _install(spec: str, prefix: Path) -> None:
    import rattler

    client = rattler.Client([rattler.networking.RetryMiddleware(3)])
    with TemporaryDirectory(dir=prefix.parent, prefix="downloads-") as downloads:
        records = await rattler.solve(
            ["conda-forge"],
            [spec],
            gateway=rattler.Gateway(cache_dir=Path(downloads, "index"), client=client),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        packages = Path(downloads, "packages")
        await rattler.install(records, prefix, cache_dir=packages, client=client, show_progress=False)


if __name__ == "__main__":
    status = 0
    try:
        asyncio.run(_install(sys.argv[1], Path(sys.argv[2])))
    except Exception as error:
        print(error, file=sys.stderr, flush=True)
        status = 1
    # The installer's threads may still call into Python while the interpreter shuts down.
    os._exit(status)
