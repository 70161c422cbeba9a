"""The largest input that is read. Each limit is checked from listings and headers, before the content."""

from euler_bench.errors import UserError

MAX_FILES = 500_000
MAX_IMAGE_PIXELS = 80_000_000
MAX_UNPACKED_BYTES = 16 * 2**30  # of one zip
MAX_TAR_BYTES = 2 * 2**30  # unpacked
MAX_FILE_BYTES = 2**30  # of one image or CSV file
MAX_VALUES = 2**30  # pixels or features of a whole set, after shrinking: 4 GiB in single precision


def check_limit(where: str, amount: int, limit: int, unit: str, cure: str) -> None:
    if amount > limit:
        raise UserError(f"{where}: {amount:,} {unit} is over the limit of {limit:,}. {cure}")


def check_values(where: str, count: int) -> None:
    check_limit(where, count, MAX_VALUES, "values", "Save fewer or smaller samples.")
