"""What is known of each published data set: its counts, sizes, file names and where to get it."""

import re
from dataclasses import dataclass
from pathlib import Path

from euler_bench.data.counts import Counts, stated_counts
from euler_bench.data.readers.file_labels import AR_NAMES, COIL_NAMES, YALE_NAMES
from euler_bench.data.spec import DataSpec
from euler_bench.data.wording import times
from euler_bench.errors import MissingDataError

Shape = tuple[int, int]

LFW_NAMES = re.compile(r"(?P<label>.+)_(?P<shot>\d{4})")

LFW_PHOTOS = range(20, 100)  # the paper's 57 people are those with so many photos


@dataclass(frozen=True)
class Download:
    filename: str
    urls: tuple[str, ...]
    sha256: str | None = None
    fingerprint: str | None = None  # of the decoded images, where no checksum is published


@dataclass(frozen=True)
class KnownSet:
    title: str
    size: Shape  # what the protocol works at
    counts: Counts
    forms: str = ""  # the files that hold it, for messages
    published_sizes: tuple[Shape, ...] = ()  # other sizes that the set itself comes in
    other_sizes: tuple[Shape, ...] = ()  # sizes of copies that earn a footnote
    any_larger: bool = False  # whether every larger copy of about the same aspect is taken too
    other_uses: tuple[Shape, ...] = ()  # sizes that other protocols work at, which need its image files
    other_classes: int | None = None  # the class count of a copy that earns a footnote
    names: re.Pattern[str] | None = None
    first_shot: int = 1
    row_major_size: Shape | None = None  # the one size at which its .mat file is flattened row by row
    fixed_pair: bool = False
    download: Download | None = None
    application: str = ""  # how to get a set that has no download

    @property
    def sizes(self) -> tuple[Shape, ...]:
        return (self.size, *self.published_sizes, *self.other_sizes)

    @property
    def stored_shapes(self) -> dict[Shape, str]:
        """Each size, with the order in which a .mat file flattens it."""
        return {size: "row" if size == self.row_major_size else "column" for size in self.sizes}


_COIL_PATH = "databases/SLAM_coil-20_coil-100/coil-20/coil-20-proc.zip"

KNOWN_SETS = {
    "ar": KnownSet(
        title="AR",
        size=(50, 40),
        counts=Counts(classes=120, per_class=26),
        forms="a folder or zip of AR001-1.tif … or m-001-01.pgm …, or a .mat file with labels",
        other_sizes=((100, 80), (165, 120)),
        any_larger=True,
        other_classes=100,
        names=AR_NAMES,
        application="Ask its authors for it at https://www2.ece.ohio-state.edu/~aleix/ARdatabase.html",
    ),
    "ar-sessions": KnownSet(
        title="AR (session 1 against session 2)",
        size=(60, 43),
        counts=Counts(classes=100, images=1399),
        forms="AR_DAT.mat, which comes with the code of CRC (Zhang, Yang and Feng, 2011)",
        fixed_pair=True,
        application="Ask AR's authors for leave at https://www2.ece.ohio-state.edu/~aleix/ARdatabase.html",
    ),
    "coil20": KnownSet(
        title="COIL-20",
        size=(32, 32),
        counts=Counts(classes=20, per_class=72),
        forms="coil-20-proc.zip, its folder of obj1__0.png …, or COIL20.mat",
        published_sizes=((128, 128),),
        any_larger=True,
        names=COIL_NAMES,
        first_shot=0,
        download=Download(
            "coil-20-proc.zip",
            (
                f"https://cave.cs.columbia.edu/old/{_COIL_PATH}",
                f"https://www.cs.columbia.edu/CAVE/{_COIL_PATH}",
            ),
            sha256="517c5594820eb40066ba0ff6842e7f09392bf7fde849bf9cb9c28445b0f29e88",
        ),
    ),
    "digits": KnownSet(title="Digits", size=(8, 8), counts=Counts(classes=10, images=1797)),
    "lfwcrop": KnownSet(
        title="LFWCrop",
        size=(64, 64),
        counts=Counts(classes=57, images=1883),
        forms="lfwcrop_grey.zip, or its folder of First_Last_0001.pgm …",
        names=LFW_NAMES,
        download=Download(
            "lfwcrop_grey.zip",
            ("https://conradsanderson.id.au/lfwcrop/lfwcrop_grey.zip",),
            fingerprint="51d5ccb4c31491828c06d9d95fa6e898eaca8d556959cba988be74a37ab4d066",
        ),
    ),
    "orl": KnownSet(
        title="ORL",
        size=(112, 92),
        counts=Counts(classes=40, per_class=10),
        forms="att_faces.zip, its folder of s1/1.pgm …, or ORL_32x32.mat",
        other_sizes=((32, 32), (64, 64)),
        other_uses=((56, 46),),
        download=Download(
            "att_faces.zip",
            ("https://www.cl.cam.ac.uk/research/dtg/attarchive/pub/data/att_faces.zip",),
            sha256="509d763bd2276aa054d260d7f1000e8be212738134f2f83d8ff13bc2adf1c8ec",
        ),
    ),
    "pie": KnownSet(
        title="PIE (pose C05)",
        size=(64, 64),
        counts=Counts(classes=68, per_class=49),
        forms="Pose05_64x64.mat, a folder or zip of 1.jpg … 3332.jpg, or PIE05.mat",
        other_sizes=((32, 32),),
        row_major_size=(64, 64),
        application="Apply to CMU for a licence at https://www.ri.cmu.edu/project/pie-database",
    ),
    "yaleb": KnownSet(
        title="Extended Yale B",
        size=(32, 32),
        counts=Counts(classes=38, images=2414),
        forms="YaleB_32x32.mat, or CroppedYale as a folder or zip",
        other_sizes=((192, 168),),
        any_larger=True,
        other_uses=((54, 48), (96, 84)),
        names=YALE_NAMES,
        download=Download(
            "YaleB_32x32.mat",
            ("http://www.cad.zju.edu.cn/home/dengcai/Data/YaleB/YaleB_32x32.mat",),
            sha256="3fbbda4eb781b9bb28025189677b6727706e114eb0215bbfd718f1f4fcb54b99",
        ),
    ),
}

# The fingerprint of a copy of PIE that was put together from JPEGs, and what its file is called.
PIE_STAND_IN = "ef1ef6f7a5685e953b3d838b5e782c0f9d6149c9cd5aca3a61c97676e18a21f2"
PIE_STAND_IN_MARK = "from_jpeg"


def expected_counts(spec: DataSpec) -> Counts:
    """The counts that the protocol states or, when it states none, a known set's own."""
    stated = stated_counts(spec)
    return KNOWN_SETS[spec.name].counts if spec.name and stated == Counts() else stated


def needs_image_files(spec: DataSpec) -> bool:
    return spec.name is not None and spec.size in KNOWN_SETS[spec.name].other_uses


def too_small(spec: DataSpec, data_dir: Path) -> MissingDataError:
    name = str(spec.name)
    cure = (
        f"Put CroppedYale, as a folder or zip, in {data_dir / name}. Get it from the Extended Yale Face "
        "Database B's authors: `data fetch` gets only a 32×32 copy."
        if name == "yaleb"
        else f"Run `euler-bench data fetch {name}`, or put its folder or zip in {data_dir / name}."
    )
    size = times(spec.size or ())
    return MissingDataError(
        f"This protocol needs {KNOWN_SETS[name].title} at {size} or larger, under its own file names. {cure}"
    )


def how_to_get(name: str, data_dir: Path) -> str:
    known = KNOWN_SETS[name]
    place = f"in {data_dir / name}: {known.forms}."
    if known.download:
        return f"Run `euler-bench data fetch {name}`, or put your own copy {place}"
    return f"It cannot be downloaded. {known.application} and put your copy {place}"
