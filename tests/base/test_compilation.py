import numba

from bpp.base import jit  # noqa: F401  (it is what listens to Numba)
from bpp.base.compilation import announced_to


def compile_something():
    assert numba.njit(lambda: 1)() == 1


def test_only_the_first_compilation_is_announced():
    heard = []
    with announced_to(lambda: heard.append("compiling")):
        compile_something()
        compile_something()
    assert heard == ["compiling"]


def test_a_command_that_compiled_nothing_leaves_no_announcement_waiting(run, capsys):
    assert run("--version").returncode == 0
    compile_something()
    assert capsys.readouterr().err == ""
