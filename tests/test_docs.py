"""Runs the examples of each page in order: Python blocks, and moabridge lines in sh blocks."""

import re
import shlex
from pathlib import Path

import pytest

import moabridge as mb
from moabridge.cli.main import COMMANDS

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(python|sh)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def name(page):
    return page.name


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=name)
def test_the_examples_run(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for language, code in blocks(page):
        if language == "python":
            exec(compile(code, page, "exec"), namespace)
            continue
        for line in code.replace("\\\n", "").splitlines():
            words = shlex.split(line, comments=True)
            if words[:1] == ["moabridge"]:
                redirected = ">" in words
                status, out, error = cli(*words[1 : words.index(">") if redirected else None])
                assert status == 0, f"{line}\n{out}{error}"
                if redirected:
                    Path(words[-1]).write_text(out, "utf-8")


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            titles = re.findall(r"^#+ (.*)", linked.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]


def test_the_reference_has_every_public_name_and_the_readme_every_page():
    reference = (ROOT / "docs" / "reference.md").read_text("utf-8")
    assert [name for name in [*mb.__all__, *COMMANDS] if f"`{name}" not in reference] == []
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
