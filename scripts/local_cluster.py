"""Starts MinIO, PostgreSQL and each service as a process of its own, on loopback, until Ctrl-C.

It needs `minio`, `initdb` and `postgres` on the PATH. Its secrets are made anew, and all that it
stores goes when it stops.
"""

import argparse
import base64
import os
import secrets
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from json import dumps
from pathlib import Path
from typing import Self

from facemetry.serving.certificates import write_certificates
from facemetry.serving.contract import STAGES
from facemetry_client import Client

FACEMETRY = str(Path(sys.executable).with_name("facemetry"))
SERVICES = (*STAGES, "api", "gateway", "worker")
_DASK_SETTINGS = Path(__file__).parents[1] / "k8s/base/dask.env"
# PostgreSQL refuses to run as root.
_POSTGRES_USER = "nobody" if os.geteuid() == 0 else None


def free_ports(count: int) -> list[int]:
    with ExitStack() as held:
        sockets = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [own.getsockname()[1] for own in sockets]


def wait_for(condition: Callable[[], object], what: str, patience_s: float = 120) -> None:
    until_s = time.monotonic() + patience_s
    while time.monotonic() < until_s:
        with suppress(OSError):
            if condition():
                return
        time.sleep(0.1)
    raise TimeoutError(what)


class LocalCluster:
    def __init__(self, **settings: object) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="facemetry-cluster-"))
        self.folder.chmod(0o711)
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        names = [*SERVICES, "worker-2"]
        ports = iter(free_ports(2 * len(names) + 3))
        self.ports = {name: next(ports) for name in (*names, "public", "minio", "postgres")}
        self.health_ports = {name: next(ports) for name in names}
        self.password, self.ca = secrets.token_hex(16), self.folder / "tls/ca.crt"
        self._encryption_key = base64.b64encode(secrets.token_bytes(32)).decode()
        self.settings = {
            "database_url": self.database_url("postgres"),
            "s3_url": f"https://127.0.0.1:{self.ports['minio']}",
            "s3_ca": self.ca,
            "s3_access_key": "facemetry",
            "s3_secret_key": self.password,
            "service_token": secrets.token_hex(32),
            "metrics_token": secrets.token_hex(32),
            "tls_folder": self.ca.parent,
            "scratch": self.folder / "scratch",
            "addresses": dumps({name: f"127.0.0.1:{self.ports[name]}" for name in SERVICES}),
        } | settings

    def __enter__(self) -> Self:
        try:
            write_certificates(self.ca.parent, [])
            self._create_stores()
            self.start("minio", "postgres")
            self.token = self.admin("migrate").split()[-1]
            self.start(*SERVICES)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        for name in list(self.processes):
            self.stop(name, signal.SIGQUIT if name == "postgres" else signal.SIGKILL)
        shutil.rmtree(self.folder)

    def client(self, token: str | None = None, patience_s: float = 60) -> Client:
        server = f"127.0.0.1:{self.ports['public']}"
        return Client(server, token or self.token, ca=self.ca, patience_s=patience_s)

    def database_url(self, name: str) -> str:
        server = f"facemetry:{self.password}@127.0.0.1:{self.ports['postgres']}"
        return f"postgresql://{server}/{name}?sslmode=verify-full&sslrootcert={self.ca}"

    def admin(self, *arguments: object, **settings: object) -> str:
        command = [FACEMETRY, "admin", *map(str, arguments)]
        return subprocess.check_output(command, env=self.environment(**settings), text=True)

    def start(self, *names: str) -> None:
        for name in names:
            with (self.folder / f"{name}.log").open("ab") as log:
                self.processes[name] = self._launch(name, {"stdout": log, "stderr": log})
        for name in names:
            wait_for(partial(self._is_ready, name), f"{name} did not start")

    def stop(self, name: str, how: int = signal.SIGTERM) -> int:
        process = self.processes.pop(name)
        process.send_signal(how)
        return process.wait(60)

    def get(self, port: int, path: str, token: str = "") -> bytes:
        request = urllib.request.Request(
            f"https://127.0.0.1:{port}{path}", None, {"authorization": f"Bearer {token}"}
        )
        tls = urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=self.ca))
        with urllib.request.build_opener(urllib.request.ProxyHandler({}), tls).open(
            request, timeout=10
        ) as answer:
            return answer.read()

    def environment(self, **more: object) -> dict[str, str]:
        own = {
            f"FACEMETRY_{name.upper()}": str(value)
            for name, value in (self.settings | more).items()
        }
        lines = _DASK_SETTINGS.read_text().replace("=/tls", f"={self.ca.parent}").splitlines()
        own |= dict(line.split("=") for line in lines if not line.startswith("#"))
        return {n: v for n, v in os.environ.items() if not n.startswith("FACEMETRY_")} | own

    def _launch(self, name: str, output: dict) -> subprocess.Popen[bytes]:
        port, data = self.ports[name], self.folder / name
        if name == "postgres":
            options = f"-h 127.0.0.1 -p {port} -N 300 --ssl=on --unix_socket_directories=".split()
            command = ["postgres", "-D", data, *options]
            return subprocess.Popen(command, user=_POSTGRES_USER, cwd="/", **output)
        if name == "minio":
            settings = {
                "MINIO_ROOT_USER": "facemetry",
                "MINIO_ROOT_PASSWORD": self.password,
                "MINIO_KMS_SECRET_KEY": f"facemetry:{self._encryption_key}",
                "MINIO_UPDATE": "off",
                "MINIO_BROWSER": "off",
            }
            places = [f"--address=127.0.0.1:{port}", f"--certs-dir={self.folder}/minio-tls"]
            command = ["minio", "server", data, *places]
            return subprocess.Popen(command, env=os.environ | settings, **output)
        public = self.ports["public"] if name == "api" else port
        ports = {"port": public, "internal_port": port, "health_port": self.health_ports[name]}
        command = [FACEMETRY, "service", name.partition("-")[0]]
        return subprocess.Popen(command, env=self.environment(**ports), **output)

    def _is_ready(self, name: str) -> bool:
        if self.processes[name].poll() is not None:
            said = (self.folder / f"{name}.log").read_text()
            raise RuntimeError(f"{name} stopped: {said[-2000:]}")
        if name == "postgres":
            asking = ["pg_isready", "-q", "-h", "127.0.0.1", "-p", str(self.ports[name])]
            return subprocess.run(asking).returncode == 0
        if name == "minio":
            return self.get(self.ports[name], "/minio/health/cluster") == b""
        return self.get(self.health_ports[name], "/readyz") == b""

    def _create_stores(self) -> None:
        certificate, key = (self.ca.with_name(name) for name in ("tls.crt", "tls.key"))
        (for_minio := self.folder / "minio-tls").mkdir()
        shutil.copy(certificate, for_minio / "public.crt")
        shutil.copy(key, for_minio / "private.key")

        data, password = self.folder / "postgres", self.folder / "password"
        data.mkdir(mode=0o700)
        password.touch(0o600)
        password.write_text(self.password)
        _hand_to_postgres(data, password)
        options = ["-U", "facemetry", "-A", "scram-sha-256", "-E", "UTF8", "--no-sync"]
        command = ["initdb", "-D", data, *options, f"--pwfile={password}"]
        subprocess.run(command, check=True, user=_POSTGRES_USER, cwd="/", stdout=subprocess.DEVNULL)
        _hand_to_postgres(
            shutil.copy(certificate, data / "server.crt"), shutil.copy(key, data / "server.key")
        )


def _hand_to_postgres(*paths: Path) -> None:
    for path in paths if _POSTGRES_USER else ():
        shutil.chown(path, _POSTGRES_USER)


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with LocalCluster() as cluster, suppress(KeyboardInterrupt):
        print(f"export FACEMETRY_SERVER=127.0.0.1:{cluster.ports['public']}")
        print(f"export FACEMETRY_TOKEN={cluster.token} FACEMETRY_CA={cluster.ca}")
        print(f"# Gateway: https://127.0.0.1:{cluster.ports['gateway']}")
        print(f"# Logs: {cluster.folder}", flush=True)
        signal.pause()
