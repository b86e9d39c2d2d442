import hashlib
import os
import subprocess
import sys

import pytest

from tallytree.render.bundle import vega_bundle

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="moves the cache by XDG_CACHE_HOME")

# Building is the only thing that starts another process.
_SCRIPT = """
import hashlib, os
from tallytree.render.bundle import vega_bundle
print(hashlib.sha256(vega_bundle().encode()).hexdigest(), os.times().children_user > 0)
"""


def had_to_build(cache):
    environment = os.environ | {"XDG_CACHE_HOME": str(cache)}
    output = subprocess.check_output([sys.executable, "-c", _SCRIPT], env=environment, text=True)
    digest, built = output.split()
    assert digest == hashlib.sha256(vega_bundle().encode()).hexdigest()
    return built == "True"


def test_the_bundle_is_built_once_and_again_if_damaged(tmp_path):
    assert had_to_build(tmp_path)
    assert not had_to_build(tmp_path)
    [cached] = (tmp_path / "tallytree").iterdir()
    cached.write_bytes(cached.read_bytes()[:5000])
    assert had_to_build(tmp_path)


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path):
    (tmp_path / "tallytree").write_text("a file where the folder should be")
    assert had_to_build(tmp_path)


def test_the_bundle_cannot_end_its_own_script_element():
    assert "</script" not in vega_bundle().lower()
    assert "<!--" not in vega_bundle()
