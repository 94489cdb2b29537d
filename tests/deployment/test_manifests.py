"""The contract and the files for deployment, before the programs that will read them."""

import json
import re
import secrets
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
import yaml
from local_cluster import SERVICES, free_ports, wait_for
from prometheus_client import generate_latest

import facemetry.serving.telemetry  # noqa: F401 (It registers the metrics.)
from facemetry.serving.certificates import write_certificates
from facemetry.serving.settings import Settings

pytestmark = pytest.mark.integration
CHECKOUT = Path(__file__).parents[2]


def run(*command, **options):
    done = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def kubectl(tmp_path_factory):
    folder, token = tmp_path_factory.mktemp("kubernetes"), secrets.token_hex(16)
    clients, peers, port = free_ports(3)
    write_certificates(folder, [])
    (folder / "tokens").write_text(f"{token},admin,1,system:masters\n")
    etcd = [
        "etcd", f"--data-dir={folder}/etcd", f"--listen-peer-urls=http://127.0.0.1:{peers}",
        *(f"--{kind}-client-urls=http://127.0.0.1:{clients}" for kind in ("listen", "advertise")),
    ]  # fmt: skip
    server = [
        "kube-apiserver", f"--etcd-servers=http://127.0.0.1:{clients}", "--bind-address=127.0.0.1",
        f"--secure-port={port}", f"--token-auth-file={folder}/tokens",
        f"--tls-cert-file={folder}/tls.crt", f"--tls-private-key-file={folder}/tls.key",
        f"--service-account-key-file={folder}/tls.crt", "--service-account-issuer=test",
        f"--service-account-signing-key-file={folder}/tls.key", "--endpoint-reconciler-type=none",
        "--service-cluster-ip-range=10.0.0.0/24", "--advertise-address=127.0.0.1",
    ]  # fmt: skip
    command = [
        "kubectl", f"--server=https://127.0.0.1:{port}", f"--token={token}", "--warnings-as-errors",
        f"--certificate-authority={folder}/ca.crt", f"--cache-dir={folder}/cache",
    ]  # fmt: skip
    with ExitStack() as running:
        for program in (etcd, server):
            process = running.enter_context(subprocess.Popen(program, stderr=subprocess.DEVNULL))
            running.callback(process.kill)
        asking = [*command, "get", "--raw=/readyz"]
        wait_for(
            lambda: not subprocess.run(asking, capture_output=True).returncode, "no API server"
        )
        yield command


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    run("scripts/make_secrets.sh", folder := tmp_path_factory.mktemp("secrets") / "site")
    return folder


def variables(path):
    return dict(line.split("=", 1) for line in path.read_text().splitlines())


def assert_settings_hold(environment):
    names = {
        name.removeprefix("FACEMETRY_").lower(): value
        for name, value in environment.items()
        if name.startswith("FACEMETRY_")
    }
    assert Settings(**names).tls_folder


def test_the_contract_is_clean_compatible_and_generated():
    assert run("buf", "lint", "protos") == ""
    assert run("buf", "breaking", "protos", "--against", "protos/baseline.binpb") == ""
    assert run(sys.executable, "protos/generate.py", "--check") == ""


@pytest.mark.parametrize("overlay", ["own-stores", "bundled-stores"])
def test_kubernetes_takes_each_overlay_under_restricted_pod_security(kubectl, overlay, site):
    built = run("kustomize", "build", f"k8s/overlays/{overlay}")
    run(*kubectl, "delete", "job", "--all", "--namespace=facemetry")
    run(*kubectl, "apply", "--validate=strict", "-f-", input=built)
    objects = list(yaml.safe_load_all(built))
    assert "Secret" not in {own["kind"] for own in objects}
    (config,) = (own["data"] for own in objects if own["kind"] == "ConfigMap")
    named = {(own["kind"], own["metadata"]["name"]): own for own in objects}
    for service in SERVICES:
        name = f"facemetry-{service}"
        assert named["HorizontalPodAutoscaler", name]["spec"]["scaleTargetRef"]["name"] == name
        (container,) = named["Deployment", name]["spec"]["template"]["spec"]["containers"]
        given = dict(config)
        for source in container["envFrom"][1:]:
            given |= variables(
                site / f"{source['secretRef']['name'].removeprefix('facemetry-')}.env"
            )
        assert_settings_hold(given)
        assert ("FACEMETRY_DATABASE_URL" in given) == (service in ("api", "worker"))


def test_that_api_server_does_refuse_a_lax_pod(kubectl):
    built = run("kustomize", "build", "k8s/overlays/own-stores")
    lax = built.replace("allowPrivilegeEscalation: false", "allowPrivilegeEscalation: true")
    done = subprocess.run([*kubectl, "apply", "-f-"], input=lax, capture_output=True, text=True)
    assert (done.returncode, "would violate PodSecurity" in done.stderr) == (1, True)


def test_compose_gives_each_service_settings_that_hold(site):
    with (site / "compose.env").open("a") as file:
        file.write("MINIO_IMAGE=minio\n")
    files = ["--env-file", site / "compose.env", "-f", "docker/compose.yaml"]
    services = json.loads(run("docker-compose", *files, "config", "--format=json"))["services"]
    for name in SERVICES:
        assert_settings_hold(services[f"facemetry-{name}"]["environment"])
    assert {port["host_ip"] for own in services.values() for port in own.get("ports", ())} == {
        "127.0.0.1"
    }


def test_alerts_and_the_dashboard_ask_for_metrics_that_exist(tmp_path):
    run("promtool", "test", "rules", "tests/deployment/alerts_test.yaml")
    panels = json.loads((CHECKOUT / "monitoring/dashboard.json").read_text())["panels"]
    rules = [
        {"record": "panel", "expr": own["targets"][0]["expr"], "labels": {"n": str(own["id"])}}
        for own in panels
    ]
    (tmp_path / "panels.yaml").write_text(json.dumps({"groups": [{"name": "all", "rules": rules}]}))
    run("promtool", "check", "rules", tmp_path / "panels.yaml", "monitoring/alerts.yaml")
    text = json.dumps(rules) + (CHECKOUT / "monitoring/alerts.yaml").read_text()
    asked = {name.removesuffix("_bucket") for name in re.findall(r"facemetry_\w+", text)}
    assert asked <= set(re.findall(r"TYPE (\w+)", generate_latest().decode()))
