"""Where `diceexpr site` will write. The browser tests build a real one."""

import json

import pytest

import diceexpr as dx
from diceexpr_plugins.web import static


def built(folder, **files):
    folder.mkdir()
    listing = json.dumps({"digest": "0", "files": ["./", *files]})
    for name, text in {**files, "offline.js": f"const BUILD = {listing};\n"}.items():
        (folder / name).write_text(text)
    return folder


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.name != "offline.js"}


@pytest.mark.parametrize("name", ["index.html", "offline.js"])
def test_a_site_is_not_built_over_other_files(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(dx.DiceError, match="other files"):
        static.build(dx.Engine(), tmp_path, print)


def test_a_build_replaces_only_its_own_files(tmp_path):
    public = built(tmp_path / "public", page="old", gone="old")
    (public / "CNAME").write_text("mine")
    static.publish(built(tmp_path / "second", page="new"), public)
    assert contents(public) == {"page": "new", "CNAME": "mine"}
    with pytest.raises(dx.DiceError, match="CNAME"):
        static.publish(built(tmp_path / "third", page="newer", CNAME="ours"), public)
    assert contents(public) == {"page": "new", "CNAME": "mine"}


def test_a_build_that_was_cut_short_is_finished(tmp_path):
    site, public = built(tmp_path / "site", page="new", script="new"), tmp_path / "public"
    (site / "script").rename(tmp_path / "script")
    with pytest.raises(FileNotFoundError):
        static.publish(site, public)
    (tmp_path / "script").rename(site / "script")
    static.publish(site, public)
    assert contents(public) == {"page": "new", "script": "new"}


def test_a_site_says_that_it_needs_node(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(dx.DiceError, match=r"needs Node\.js"):
        static.build(dx.Engine(), tmp_path, print)
