"""Reads deploy/ with the programs that its users would."""

import json
import os
import re
import shutil
import subprocess
from base64 import b64decode

import yaml

from tests.support import needs

DEPLOY = needs.ROOT / "deploy"
OVERLAYS = sorted(path.name for path in (DEPLOY / "kubernetes/overlays").iterdir())
SERVICES = ("orchestrator", "graphstore", "memory", "sqlgen", "gateway")


def new_secrets(path):
    return subprocess.run([DEPLOY / "new-secrets", path], capture_output=True, text=True)


def image_environment():
    """The settings that the Dockerfile gives every container, but for its build arguments."""
    return dict(re.findall(r"(TALLYTREE_\w+)=([^$\s]+)", (DEPLOY / "Dockerfile").read_text()))


def compose_config(env_file):
    options = ["--file", DEPLOY / "compose.yaml", "--env-file", env_file, "--profile", "*"]
    command = [needs.program("docker-compose"), *options, "config", "--format", "json"]
    environment = {"PATH": os.environ["PATH"], "HOME": str(env_file.parent)}
    return subprocess.run(command, capture_output=True, text=True, env=environment)


def compose_services(env_file):
    done = compose_config(env_file)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)["services"]


class Overlay:
    """Built from a copy in `folder`, with new secrets."""

    def __init__(self, name, folder):
        ignore = shutil.ignore_patterns("secrets.env")
        path = shutil.copytree(DEPLOY / "kubernetes", folder / name, ignore=ignore)
        new_secrets(path / "overlays" / name / "secrets.env").check_returncode()
        command = [needs.program("kubectl"), "kustomize", path / "overlays" / name]
        done = subprocess.run(command, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        self.text = done.stdout
        self.objects = list(yaml.safe_load_all(self.text))

    def all(self, kind):
        return {item["metadata"]["name"]: item for item in self.objects if item["kind"] == kind}

    def pod(self, service):
        return self.all("Deployment")[service]["spec"]["template"]

    def container(self, service):
        (container,) = self.pod(service)["spec"]["containers"]
        return container

    def environment(self, service):
        container, variables = self.container(service), image_environment()
        for source in container["envFrom"]:
            if "configMapRef" in source:
                variables |= self.all("ConfigMap")[source["configMapRef"]["name"]]["data"]
            elif not source["secretRef"].get("optional"):
                data = self.all("Secret")[source["secretRef"]["name"]]["data"]
                variables |= {name: b64decode(value).decode() for name, value in data.items()}
        return variables | {item["name"]: item["value"] for item in container.get("env", ())}
