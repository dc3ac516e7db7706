"""Fixtures of the tests that drive the built program. MAGLOOM_BUILD names the build folder."""

import pytest

from driver import run


@pytest.fixture(scope="session")
def community(tmp_path_factory):
    """The folder that `magloom run simulate` writes by default. Read it, and write elsewhere."""
    folder = tmp_path_factory.mktemp("community")
    run("simulate", "-o", folder)
    return folder
