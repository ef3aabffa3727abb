"""Input past a limit of docs/limits.md is refused by name, under a cap on memory."""

import contextlib
import gzip
import resource
import struct
import subprocess

import pytest

MB = 1 << 20
CHAIN = "HPHPPH"
slow = pytest.mark.slow


def capped(megabytes):
    return lambda: resource.setrlimit(resource.RLIMIT_AS, (megabytes * MB,) * 2)


def refusal_of_endless(bioopt, line, head, body, cap):
    """Pipes in `head`, and then `body` for as long as the command will read."""
    block = body * (1 + MB // len(body))
    with subprocess.Popen(
        [bioopt.path, *line.split(), "--quiet"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        bufsize=0,
        preexec_fn=capped(cap),
    ) as process:
        with contextlib.suppress(BrokenPipeError):
            process.stdin.write(head)
            for _ in range(4000):
                process.stdin.write(block)
            process.kill()
        message = process.stderr.read().decode()
    assert process.returncode == 1, message
    return message


def case(line, head, body, words, cap=400, marks=()):
    return pytest.param(line, head, body, words, cap, marks=marks, id=f"{line}: {words}")


SAM = b"@HD\tVN:1.6\n"
STOCKHOLM = b"# STOCKHOLM 1.0\n"
ENERGIES = f"fold {CHAIN} --energies -"


@pytest.mark.parametrize(
    ("line", "head", "body", "words", "cap"),
    [
        case("sheet -", b"", b"a", "line is longer than the limit of 64 MB"),
        case("dump -", b"", b"1," * 2_000_000 + b"\n", "more cells than the limit"),
        case("count -", b"ACGT 1\n", b"A", "line is longer than the limit of 1 MB"),
        case("learn assembly -", b">a\n", b"A", "line is longer than the limit of 20 MB"),
        case("learn assembly -", b"", b">\n", "no bases"),
        case("learn assembly -", b"", b">\nA\n", "at most 10000 reads"),
        case("order -", b"", b">\nA\n", "at most 250000 reads"),
        case("order -", b"DIMENSION: 4000000000\n", b"1 ", "at most 5000 rows"),
        case("order --scores -", b"", b"1," * 6000 + b"1\n", "at most 5000 rows"),
        case("assemble x --genome -", b"", b">\n" + b"A" * 9999 + b"\n", "50000000 bases"),
        case("align -", b">", b"a", "line is longer than the limit of 16 MB"),
        case("fold -", b">a\n", b"HP\n", "at most 10000 residues"),
        case(ENERGIES, b"", b"# a remark\n", "larger than the limit of 16 MB"),
        case("puzzle -", b'{"id": "', b"a", "larger than the limit of 16 MB"),
        case("assemble -", b">a\n", b"A", "line is longer than the limit of 64 MB"),
        case("assemble -", SAM, b"a", "a record is larger than the limit of 64 MB"),
        case(f"learn hp {CHAIN} --learner nrpa --load-policy -", b"", b"a", "not a policy"),
        case("predict - --matrix /dev/null", b"[", b"1,", "limit of 256 MB", 800, slow),
        case("puzzle -", b"", b" ", "blank text goes on"),
        case("count -", b"", b" " * 999 + b"\n", "blank text goes on"),
        case("count -", b">a\n", b"A", "limit of 1000 MB", 1400, slow),
        case("count -", SAM, b"a", "limit of 1000 MB", 2000, slow),
        case("sheet -", b"", b"# " + b"a" * 999 + b"\n", "limit of 500 MB", 400, slow),
        case("align -", b"", b">" + b"n" * 60000 + b"\nA\n", "limit of 500 MB", 800, slow),
        case("align -", STOCKHOLM, b"#=GF CC " + b"n" * 999 + b"\n", "of 500 MB", 800, slow),
        case("fold -", b"", b"HP\n", "at most 1000000 chains", 400, slow),
        case("learn assembly -", b"S a A\n", b"L a + a - 0M\n", "more links", 400, slow),
    ],
)
def test_endless_input(bioopt, line, head, body, words, cap):
    assert words in refusal_of_endless(bioopt, line, head, body, cap)


@pytest.mark.parametrize("command", ["sheet", "dump", "order", "align", "fold", "puzzle"])
def test_a_gzip_bomb(bioopt, tmp_path, command):
    """Eight gigabytes, in as many megabytes."""
    start = b'{"id": "' if command == "puzzle" else b">"
    (tmp_path / "bomb").write_bytes(gzip.compress(start) + gzip.compress(b"A" * MB) * 8000)
    assert "limit of" in bioopt.refusal(command, tmp_path / "bomb", preexec_fn=capped(400))


@pytest.mark.parametrize(
    ("command", "content", "words"),
    [
        ("dump", struct.pack("=fQQ", 421.21, 2**62, 3), "more values"),
        ("dump", struct.pack("=fQQ", 421.21, 3, 2**30), "more samples"),
        ("dump", struct.pack("=fQQ", 421.21, 2**30, 2), "more features"),
        ("dump", struct.pack("=fQQ", 421.21, 10**6, 1000), "cut short"),
        ("count", b"BAM\1" + struct.pack("<i", 2**31 - 1), "malformed"),
        ("count", b"BAM\1" + struct.pack("<ii", 0, 2**31 - 1), "malformed"),
    ],
)
def test_a_header_that_promises_too_much(bioopt, tmp_path, command, content, words):
    (tmp_path / "file").write_bytes(content)
    assert words in bioopt.refusal(command, tmp_path / "file", preexec_fn=capped(400))
