"""Downloads of the open data sets. No other module touches the network."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import pooch
from rich import progress
from rich.console import Console

from euler_bench.data import limits
from euler_bench.data.known.sets import KNOWN_SETS, Download, how_to_get
from euler_bench.data.loading import load
from euler_bench.data.spec import DataSpec
from euler_bench.errors import MissingDataError, UserError

_TIMEOUT_SECONDS = 30
_CHUNK_BYTES = 2**16


def fetch(spec: DataSpec, data_dir: Path, mirror: str | None, tell: Callable[[str], None]) -> None:
    """Put a verified copy of a known set in `data_dir`, unless a sound one is there already."""
    name = str(spec.name)
    known = KNOWN_SETS[name]
    if _is_sound(spec, data_dir, any_copy=not known.download):
        return tell(f"Nothing to fetch: {known.title} is already here.")
    if not known.download:
        raise MissingDataError(f"{known.title} is not in {data_dir / name}. {how_to_get(name, data_dir)}")
    target = data_dir / name / known.download.filename
    if target.exists():
        raise UserError(f"{target} is there, but is not a sound copy. Move it away, then fetch again.")
    urls = (f"{mirror.rstrip('/')}/{target.name}",) if mirror else known.download.urls
    failures = []
    for url in urls:
        tell(f"Fetching {known.title} from {url}")
        try:
            _install(url, known.download, spec, target)
        except (OSError, ValueError, UserError) as error:  # the errors of `requests` are OSErrors
            failures.append(f"{url}: {_cause(error)}")
        else:
            return tell(f"{known.title} is verified and saved as {target}.")
    raise UserError(
        f"{known.title} could not be fetched ({'; '.join(failures)}). Nothing was kept. "
        f"Try again, or get {target.name} by hand and save it as {target}."
    )


def _is_sound(spec: DataSpec, data_dir: Path, *, any_copy: bool) -> bool:
    try:
        return load(spec, data_dir).catalogue.comparable or any_copy
    except UserError:
        return False


def _install(url: str, download: Download, spec: DataSpec, target: Path) -> None:
    """Download beside the data, where readers do not look, and move the file in only once it is verified."""
    # The set's folder may be a link to another disk, and a file cannot be renamed across disks.
    disk = target.parent if target.parent.is_dir() else target.parent.resolve().parent
    disk.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".fetch-", dir=disk) as staging:
        staged = Path(staging, target.parent.name, target.name)
        staged.parent.mkdir()
        with _Bar(target.name) as bar:
            pooch.HTTPDownloader(bar, _CHUNK_BYTES, timeout=_TIMEOUT_SECONDS)(url, str(staged), None)
        if download.sha256:
            _require("sha256", pooch.file_hash(str(staged)), download.sha256)
        if download.fingerprint:
            _require("fingerprint", load(spec, Path(staging)).catalogue.fingerprint, download.fingerprint)
        target.parent.resolve().mkdir(exist_ok=True)
        staged.replace(target)


def _require(kind: str, found: str, expected: str) -> None:
    if found != expected:
        raise UserError(f"the checksum is wrong: its {kind} is {found}, not {expected}")


def _cause(error: BaseException) -> str:
    """The innermost error: `requests` wraps a plain cause in several layers."""
    inner = None if isinstance(error, UserError) else error.__cause__ or error.__context__
    return _cause(inner) if inner else str(error)


class _Bar:
    """Rich's progress bar behind the interface that pooch drives. It also ends an endless download."""

    def __init__(self, filename: str) -> None:
        self.total = self._received = 0
        console = Console(stderr=True)
        columns = (progress.BarColumn(), progress.DownloadColumn(), progress.TimeRemainingColumn())
        self._bar = progress.Progress(
            *columns, console=console, transient=True, disable=not console.is_terminal
        )
        self._filename, self._task = filename, self._bar.add_task(filename)

    def __enter__(self) -> _Bar:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.stop()

    def update(self, count: int) -> None:
        self._received += count
        size = max(self.total, self._received)
        limits.check_limit(self._filename, size, limits.MAX_FILE_BYTES, "bytes", "That is the wrong file")
        self._bar.update(self._task, completed=self._received, total=self.total or None)

    def reset(self) -> None:
        self._received = 0

    def close(self) -> None:
        self._bar.refresh()
