import sys

import pytest

from bpp import View, load_agent
from bpp.base.errors import AgentError

SOURCE = """
from __future__ import annotations
from dataclasses import dataclass
import bpp

@dataclass
class Mine:
    seed: int | None = None
    def act(self, view):
        return bpp.Action("call")  # naïve

class Plain:
    def act(self, view):
        return bpp.Action("raise")

class Seedless:
    def __init__(self): ...
    def act(self, view): ...

class Idle:
    def __init__(self, seed): ...
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "own_agent.py").write_text(SOURCE, encoding="utf-8-sig", newline="\r\n")
    (tmp_path / "broken.py").write_text("\nimport no_such_package\n", encoding="utf-8")
    return tmp_path


@pytest.mark.parametrize("name", ["own_agent.py:Mine", "./own_agent.py:Mine", "own_agent:Mine"])
def test_an_agent_loads_from_a_file_or_a_module(name):
    agent = load_agent(name, seed=3)
    assert (agent.seed, agent.act(View.parse("AsKd")).kind) == (3, "call")


def test_a_class_with_nothing_but_act_is_an_agent():
    assert load_agent("own_agent.py:Plain", seed=3).act(View.parse("AsKd")).kind == "raise"


def test_an_edited_file_is_read_again(folder):
    load_agent("own_agent.py:Mine")
    (folder / "own_agent.py").write_text(SOURCE.replace("call", "fold"), encoding="utf-8")
    assert load_agent("own_agent.py:Mine").act(View.parse("AsKd")).kind == "fold"


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("own_agent.py", "file.py:Name"),
        ("own_agent.py:mine", "Did you mean 'Mine'"),
        ("own_agent.py:Seedless", r"as Seedless\(seed=...\): TypeError"),
        ("own_agent.py:Idle", "no method act"),
        ("broken.py:Mine", r"no_such_package.*broken.py, line 2"),
        ("no_such_module:Mine", "No module named"),
    ],
)
def test_what_cannot_be_loaded_is_explained(name, complaint):
    with pytest.raises(AgentError, match=complaint):
        load_agent(name)
