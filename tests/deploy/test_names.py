import re
import tomllib

from tallytree_runtime.settings import Settings
from tests.deploy.manifests import DEPLOY
from tests.support import needs


def test_every_variable_is_a_setting():
    """A misspelt one would be ignored without a word."""
    suffixes = (".yaml", ".py", "Dockerfile", "new-secrets")
    files = [path for path in DEPLOY.rglob("*") if path.name.endswith(suffixes)]
    texts = [path.read_text() for path in (*files, needs.ROOT / "docs/deploy.md")]
    names = {name.lower() for text in texts for name in re.findall(r"TALLYTREE_([A-Z_]+)", text)}

    assert "service_key" in names
    assert names - Settings.model_fields.keys() == set()


def test_the_build_context_holds_all_that_the_image_is_made_from():
    project = tomllib.loads((needs.ROOT / "pyproject.toml").read_text())
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    needed = {package.partition("/")[0] for package in packages}
    needed |= {project["project"]["readme"], *project["project"]["license-files"]}

    assert needed <= set(re.findall(r"^!(.+)", (needs.ROOT / ".dockerignore").read_text(), re.M))
