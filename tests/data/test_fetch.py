"""`data fetch`, against a server on loopback."""

import errno
import hashlib
import os
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from generated_sets import COUNTS, lfw_files, write_generated_sets, write_images

from euler_bench.data.known.sets import KNOWN_SETS, Counts, Download
from euler_bench.data.loading import load
from euler_bench.data.spec import DataSpec


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        content = self.server.files.get(self.path)
        if content is None:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Length", len(content) + self.server.withheld)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    root = tmp_path_factory.mktemp("originals")
    write_generated_sets(root)
    return root


@pytest.fixture
def server(originals, monkeypatch):
    """Serves the generated COIL-20 and LFWCrop, and makes them the sets that are expected."""
    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.url, server.requests, server.withheld = f"http://127.0.0.1:{server.server_port}", [], 0
    server.files = {f"/{path.name}": path.read_bytes() for path in originals.glob("*/*")}
    checks = {
        "coil20": {"sha256": hashlib.sha256(server.files["/COIL20.mat"]).hexdigest()},
        "lfwcrop": {
            "fingerprint": load(
                DataSpec(name="lfwcrop", **COUNTS["lfwcrop"]), originals
            ).catalogue.fingerprint
        },
    }
    for name, file in {"coil20": "COIL20.mat", "lfwcrop": "lfwcrop_grey.zip"}.items():
        download = Download(file, (f"{server.url}/moved", f"{server.url}/{file}"), **checks[name])
        known = replace(KNOWN_SETS[name], counts=Counts(**COUNTS[name]), download=download)
        monkeypatch.setitem(KNOWN_SETS, name, known)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def kept(tmp_path):
    return sorted(path.name for path in (tmp_path / "datasets").rglob("*"))


def test_a_set_is_fetched_once_from_the_first_address_that_works(server, command, tmp_path):
    assert command("data", "fetch", "coil20", "lfwcrop").exit_code == 0
    assert kept(tmp_path) == ["COIL20.mat", "coil20", "lfwcrop", "lfwcrop_grey.zip"]
    assert "288" in command("data", "check", "coil20").stdout
    assert "already" in command("data", "fetch", "coil20").stderr
    assert server.requests == ["/moved", "/COIL20.mat", "/moved", "/lfwcrop_grey.zip"]


@pytest.mark.parametrize(
    ("fault", "words"), [("page", "checksum"), ("cut", "Incomplete"), ("huge", "limit"), ("gone", "404")]
)
def test_a_failed_download_leaves_nothing(server, command, tmp_path, fault, words):
    server.withheld = {"cut": 100, "huge": 2**31}.get(fault, 0)
    server.files = {"page": {"/COIL20.mat": b"<html>Sign in</html>"}, "gone": {}}.get(fault, server.files)
    result = command("data", "fetch", "coil20", "--mirror", server.url)
    assert result.exit_code == 1 and words in result.stderr and "by hand" in result.stderr
    assert kept(tmp_path) == []
    assert server.requests == ["/COIL20.mat"]


@pytest.mark.parametrize("exists", [True, False])
def test_a_sets_folder_may_be_a_link_to_another_disk(server, command, tmp_path, monkeypatch, exists):
    disk, rename = tmp_path / "disk", os.replace
    (disk / "coil" if exists else disk).mkdir(parents=True)
    (tmp_path / "datasets").mkdir()
    (tmp_path / "datasets/coil20").symlink_to(disk / "coil", target_is_directory=True)

    def within_a_disk(*paths):
        if len({Path(path).resolve().is_relative_to(disk.resolve()) for path in paths}) > 1:
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        rename(*paths)

    monkeypatch.setattr(os, "replace", within_a_disk)
    assert command("data", "fetch", "coil20").exit_code == 0
    assert sorted(path.name for path in disk.rglob("*")) == ["COIL20.mat", "coil"]


def test_one_changed_picture_fails_the_fingerprint(server, command, tmp_path):
    files = lfw_files()
    files["lfwcrop_grey/faces/Ada_Ash_0001.pgm"][0, 0] ^= 1
    server.files["/lfwcrop_grey.zip"] = write_images(tmp_path / "other.zip", files).read_bytes()
    assert "its fingerprint is" in command("data", "fetch", "lfwcrop").stderr
    assert kept(tmp_path) == []


def test_a_users_file_is_never_overwritten(server, command, tmp_path):
    write_images(tmp_path / "datasets/coil20", {"COIL20.mat": b"mine"})
    assert "Move it away" in command("data", "fetch", "coil20").stderr
    assert (tmp_path / "datasets/coil20/COIL20.mat").read_bytes() == b"mine"


@pytest.mark.parametrize(
    ("name", "words"), [("ar", "ohio-state.edu"), ("pie", "licence"), ("coil", "'coil20'")]
)
def test_sets_without_a_download_say_what_to_do(command, name, words):
    result = command("data", "fetch", name)
    assert result.exit_code != 0 and words in result.stderr
