"""Small, seeded, classifiable stand-ins for the four data sets of the paper, in their real layouts."""

import io
import tarfile
import zipfile

import numpy as np
import scipy.io
from PIL import Image

CLASSES = 4
LFW_PHOTOS = {"Ada_Ash": 20, "Bo_Birch": 25, "Cy_Cedar": 22, "Di_Dogwood": 21, "Too_Few": 19, "Too_Many": 100}

# What a protocol's `data:` block must add for the generated sets to pass its checks.
COUNTS = {
    "ar": {"classes": CLASSES, "per_class": 26},
    "coil20": {"classes": CLASSES, "per_class": 72},
    "pie": {"classes": CLASSES, "per_class": 49},
    "lfwcrop": {"classes": 4, "images": 88},
}


def class_images(label, count, shape, seed=0):
    """(count, height, width) uint8 variations on one smooth picture that, like a face, mirrors itself."""
    rng = np.random.default_rng([seed, label])
    half = rng.uniform(50, 205, (6, 3))
    coarse = np.hstack([half, half[:, ::-1]]) + rng.normal(0, 8, (count, 6, 6))
    smooth = [Image.fromarray(grid.astype(np.float32)).resize(shape[::-1], Image.BICUBIC) for grid in coarse]
    return np.clip(np.array(smooth) + rng.normal(0, 3, (count, *shape)), 0, 255).round().astype(np.uint8)


def labelled_images(classes, per_class, shape, seed=0):
    """Images class after class, and their labels from 1."""
    images = np.concatenate([class_images(label, per_class, shape, seed) for label in range(classes)])
    return images, np.repeat(np.arange(1, classes + 1), per_class)


def column_major(images):
    """One image a row, flattened as MATLAB does."""
    return images.transpose(0, 2, 1).reshape(len(images), -1)


def encode(name, image):
    stream = io.BytesIO()
    Image.fromarray(image).save(stream, Image.registered_extensions()["." + name.rsplit(".")[-1].lower()])
    return stream.getvalue()


def write_images(target, images):
    """Write {name: pixels or bytes} as a folder, or as the archive that `target` names."""
    files = {name: item if isinstance(item, bytes) else encode(name, item) for name, item in images.items()}
    target.parent.mkdir(parents=True, exist_ok=True)
    if target.suffix == ".zip":
        with zipfile.ZipFile(target, "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)
    elif target.name.endswith((".tar.gz", ".tgz")):
        with tarfile.open(target, "w:gz") as archive:
            for name, content in files.items():
                member = tarfile.TarInfo(f"./{name}")
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
    else:
        for name, content in files.items():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            (target / name).write_bytes(content)
    return target


def write_mat(path, **variables):
    path.parent.mkdir(parents=True, exist_ok=True)
    scipy.io.savemat(path, variables)
    return path


def ar_files(people=CLASSES, shape=(50, 40), name="AR/AR{person:03}-{shot}.tif"):
    return {
        name.format(person=person + 1, shot=shot + 1): image
        for person in range(people)
        for shot, image in enumerate(class_images(person, 26, shape, seed=1))
    }


def lfw_files():
    return {
        f"lfwcrop_grey/faces/{person}_{shot + 1:04}.pgm": image
        for label, (person, count) in enumerate(LFW_PHOTOS.items())
        for shot, image in enumerate(class_images(label, count, (64, 64), seed=4))
    }


def write_generated_sets(root):
    """Fill the data folder `root`, and return the count overrides of each set's `data:` block by name."""
    write_images(root / "ar" / "AR_Gray_50by40.zip", ar_files())
    images, labels = labelled_images(CLASSES, 72, (32, 32), seed=2)
    write_mat(root / "coil20" / "COIL20.mat", fea=column_major(images) / 255, gnd=labels[:, None])
    images, labels = labelled_images(CLASSES, 49, (64, 64), seed=3)
    rows = images.reshape(len(images), -1)
    write_mat(root / "pie" / "Pose05_64x64.mat", fea=rows, gnd=labels[:, None], isTest=labels[:, None] % 2)
    write_images(root / "lfwcrop" / "lfwcrop_grey.zip", lfw_files())
    return COUNTS
