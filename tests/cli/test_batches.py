"""Lists of expressions, as people save them."""

import codecs

import pytest

LIST = "2d6×2\n\n# a remark\n  1d8–1 [épée]\t\nd4\n"
SAVED = {
    "plain": LIST.encode(),
    "no last newline": LIST.rstrip().encode(),
    "crlf": LIST.replace("\n", "\r\n").encode(),
    "cr": LIST.replace("\n", "\r").encode(),
    "dos ending": LIST.encode() + b"\x1a",
    "joined files": LIST.replace("d4", "\ufeffd4").encode("utf-8-sig"),
    "utf-16 big-endian": codecs.BOM_UTF16_BE + LIST.encode("utf-16-be"),
    "utf-32 big-endian": codecs.BOM_UTF32_BE + LIST.encode("utf-32-be"),
    "joined encodings": LIST[:7].encode() + LIST[7:].encode("cp1252"),
    **{name: LIST.encode(name) for name in ("utf-16", "utf-32", "cp1252")},
}


@pytest.mark.parametrize("form", SAVED)
def test_every_saved_form_reads_the_same(run, tmp_path, form):
    path = tmp_path / "rolls.txt"
    path.write_bytes(SAVED[form])
    piped = run("eval", "--format", "json", stdin=SAVED[form])
    assert run("eval", "--format", "json", "--file", path) == piped
    assert [(answer["input"], answer["mean"]) for answer in piped.objects] == [
        ("2d6×2", "14"),
        ("1d8–1 [épée]", "7/2"),
        ("d4", "5/2"),
    ]


def test_a_bad_line_is_reported_by_number_and_the_rest_run(run):
    done = run("eval", "--format", "json", stdin="My rolls\n\nd4\n2d\nd6\n")
    assert done.status == 2
    assert [answer.get("mean") for answer in done.objects] == [None, "5/2", None, "7/2"]
    assert [line.split(": ")[1] for line in done.err.splitlines()] == ["line 1", "line 4"]


def test_an_empty_list_is_remarked_on(run):
    assert run("eval", stdin="# nothing\n") == (0, "", "note: The input holds no expression.\n")


def test_a_stray_nul_is_not_taken_for_utf_16(run):
    [answer] = run("eval", "--format", "json", stdin=b"1d6\0+100\n").objects
    assert (answer["input"], answer["error"]["column"]) == ("1d6\0+100", 4)


def test_no_part_of_an_overlong_line_is_evaluated(run):
    lines = f"d4{' ' * 500}+1\n1+1+1+1+10\nd6\n"
    done = run("eval", "--format", "json", "--limit", "length=10", stdin=lines)
    assert done.objects[0]["error"]["kind"] == "limit"
    assert [answer["mean"] for answer in done.objects[1:]] == ["14", "7/2"]


def test_a_batch_exits_with_its_highest_status(run):
    assert run("transform", "plus", "d6", "0").status == 1
    assert run("transform", "plus", "2d", "0", "d6").status == 2
    assert run("eval", "--with", "fragile", "0", "2d", "d6").status == 3


def test_an_error_shows_a_caret_and_obeys_no_control_character(run):
    done = run("eval", "1d6+\x1b[31m")
    shown, caret = done.err.splitlines()[-2:]
    assert shown[caret.index("^") :] == r"\x1b[31m"
    assert "\x1b" not in done.err


def test_a_sweep_tells_a_note_or_an_error_once(run):
    done = run("eval", "4d6k3+n", "2d", "--for", "n=1..3", "--format", "json")
    assert [len(answer["notes"]) for answer in done.objects] == [1, 1, 1, 0, 0, 0]
    assert [line.split(":")[0] for line in done.err.splitlines()] == ["note", "error"]


def test_utf_16_with_no_mark_is_named_as_the_cause(run):
    done = run("eval", "--format", "json", stdin="1d6".encode("utf-16-le"))
    assert "UTF-16" in done.objects[0]["error"]["message"]
