"""A real kube-apiserver and its etcd on loopback. It admits or refuses objects, and runs no pod."""

import secrets
import subprocess
from contextlib import ExitStack, contextmanager

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.support import needs
from tests.support.hosting import free_port
from tests.support.waiting import wait_until_ready


@contextmanager
def api_server(folder):
    """Yields a function that runs kubectl against it, and against nothing else."""
    etcd, server, client = map(needs.program, ("etcd", "kube-apiserver", "kubectl"))
    store, peer = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
    port, token = free_port(), secrets.token_hex(16)
    (folder / "tokens.csv").write_text(f"{token},admin,1,system:masters\n")
    (folder / "config").touch()
    (folder / "signing.key").write_bytes(_private_key())
    stored = f"""--data-dir etcd --unsafe-no-fsync
        --listen-client-urls {store} --advertise-client-urls {store} --listen-peer-urls {peer}
        --initial-advertise-peer-urls {peer} --initial-cluster default={peer}"""
    served = f"""--etcd-servers {store} --bind-address 127.0.0.1 --advertise-address 127.0.0.1
        --secure-port {port} --endpoint-reconciler-type none --cert-dir .
        --token-auth-file tokens.csv --authorization-mode RBAC
        --service-account-issuer https://127.0.0.1 --service-account-key-file signing.key
        --service-account-signing-key-file signing.key --service-cluster-ip-range 10.0.0.0/24
        --disable-admission-plugins ServiceAccount"""
    reaching = f"""--kubeconfig config --cache-dir cache --server https://127.0.0.1:{port}
        --certificate-authority apiserver.crt --token {token}"""

    def kubectl(*arguments, stdin=""):
        command = [client, *reaching.split(), *arguments]
        return subprocess.run(command, cwd=folder, input=stdin, capture_output=True, text=True)

    with ExitStack() as stack:
        log = stack.enter_context((folder / "log").open("wb"))
        processes = []
        for command in ([etcd, *stored.split()], [server, *served.split()]):
            process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
            stack.enter_context(process)
            stack.callback(process.kill)
            processes.append(process)
        wait_until_ready(
            lambda: kubectl("get", "--raw", "/readyz").returncode == 0,
            folder / "log",
            *processes,
            pause=0.5,
        )
        yield kubectl


def _private_key():
    return rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
