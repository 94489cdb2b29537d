import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import grpc
import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from google.protobuf.message_factory import GetMessageClass
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)
from sites import announced, fresh, new_study, refused, submitted, token_for, upload
from typer.testing import CliRunner

from facemetry.cli.main import app
from facemetry.serving.channels import stub_for
from facemetry.serving.contract import PUBLIC
from facemetry.serving.identity import Gate, admin_token
from facemetry.serving.settings import Settings
from facemetry.serving.site import Site
from facemetry_client import Refusal, api

METHODS = [method for service in PUBLIC for method in service.methods]


def codes(site, token):
    """The status of every call, made with an empty request."""
    found = {}
    with grpc.insecure_channel(f"127.0.0.1:{site.ports[0]}") as channel:
        for method in METHODS:
            request = GetMessageClass(method.input_type)()
            try:
                metadata = [("authorization", f"Bearer {token}")] * bool(token)
                answer = stub_for(channel, method)(
                    iter([request]) if method.client_streaming else request, metadata=metadata
                )
                found[method.name] = list(answer) if method.server_streaming else "OK"
            except grpc.RpcError as error:
                found[method.name] = error.code().name
    return found


def test_only_health_is_open(site):
    assert (
        set(codes(site, "").values())
        == set(codes(site, "fmt_guess").values())
        == {"UNAUTHENTICATED"}
    )
    with grpc.insecure_channel(f"127.0.0.1:{site.ports[0]}") as channel:
        assert (
            health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest()).status == 1
        )
        with pytest.raises(grpc.RpcError, match="UNAUTHENTICATED"):
            ProtoReflectionDescriptorDatabase(channel).get_services()
    statuses = [
        site.http("GET", path, token="").status_code
        for path in ("/healthz", "/v1/examinations", "/openapi.json")
    ]
    assert statuses == [200, 401, 401]


def test_no_empty_request_is_a_fault_of_the_server(site):
    assert set(codes(site, site.token).values()) == {"OK", "NOT_FOUND", "INVALID_ARGUMENT"}


def test_a_rater_and_a_node_reach_next_to_nothing(site, client, study):
    rater, node = (
        codes(site, token_for(client, role, study).secret)
        for role in (api.ROLE_RATER, api.ROLE_CAPTURE_NODE)
    )
    open_to = [
        {name for name, code in own.items() if code != "PERMISSION_DENIED"} for own in (rater, node)
    ]
    everybodys = {"GetStudy", "ListStudies", "GetCaller"}
    assert open_to[0] == everybodys | {
        "CreateSession",
        "EndSession",
        "ListCases",
        "GetCaseClips",
        "RateCase",
    }
    assert open_to[1] - everybodys == {
        "CreateExamination",
        "UploadFile",
        "GetExamination",
        "ReportNode",
        "CheckVisit",
        "GetGuide",
    }


def test_a_node_sees_only_how_far_its_own_uploads_are(site, client, study):
    other = announced(client, study, b"other")
    with site.client(token_for(client, api.ROLE_CAPTURE_NODE, study).secret) as node:
        own = upload(node, announced(node, study, b"own"), b"own")
        assert [field.name for field, _ in own.ListFields()] == ["id", "files", "accepted"]
        with refused("PERMISSION_DENIED", "PERMISSION_DENIED"):
            fresh(node, other)


def test_roles_hold_in_their_study_only(site, client, study):
    own, elsewhere = announced(client, study, b"a"), announced(client, new_study(client), b"b")
    with site.client(token_for(client, api.ROLE_ADMIN, study).secret) as local:
        assert [
            e.id
            for e in local.examinations.ListExaminations(api.ListExaminationsRequest()).examinations
        ] == [own.id]
        assert {
            e.study_id for e in local.access.ListAuditEvents(api.ListAuditEventsRequest()).events
        } == {study.id}
        for overreach in (
            lambda: fresh(local, elsewhere),
            lambda: token_for(local, api.ROLE_ADMIN, "*"),
            lambda: new_study(local),
            lambda: local.studies.EraseParticipant(
                api.EraseParticipantRequest(participant_id=elsewhere.participant_id)
            ),
            lambda: local.examinations.ReassignExamination(
                api.ReassignExaminationRequest(examination_id=own.id, visit_id=elsewhere.visit_id)
            ),
        ):
            with refused("PERMISSION_DENIED", "PERMISSION_DENIED"):
                overreach()


def test_tokens_expire_can_be_revoked_and_are_not_stored(site, client, study):
    brief = token_for(client, api.ROLE_SERVICE, study, lifetime_days=1e-9)
    lasting, repeated = (
        token_for(client, api.ROLE_SERVICE, study, request_id=study.id) for _ in range(2)
    )
    assert (repeated.id, repeated.secret) == (lasting.id, "")
    assert site.http("GET", "/v1/caller", brief.secret).json()["reason"] == "TOKEN_EXPIRED"
    assert site.http("GET", "/v1/caller", lasting.secret).json()["name"] == "Somebody"
    client.access.RevokeToken(api.RevokeTokenRequest(token_id=lasting.id))
    assert site.http("GET", "/v1/caller", lasting.secret).status_code == 401
    stored = b"".join(path.read_bytes() for path in (site.log, *site.data.glob("*.sqlite*")))
    assert not any(secret.encode() in stored for secret in (site.token, lasting.secret))


def test_reads_changes_and_refusals_are_audited_and_nobody_is_logged(site, client, study, photos):
    examination = submitted(client, study, photos, "Wilhelmina")
    client.result_file(client.result(examination), "report.html")
    client.examinations.ListExaminations(api.ListExaminationsRequest(study_id=study.id))
    stranger = token_for(client, api.ROLE_CLINICIAN, new_study(client)).secret
    answer = site.http("GET", f"/v1/examinations/{examination.id}/result", stranger)
    events = client.access.ListAuditEvents(
        api.ListAuditEventsRequest(participant_id=examination.participant_id)
    ).events
    assert {
        "CreateExamination",
        "UploadFile",
        "GetResult",
        "DownloadResultFile",
        "ListExaminations",
    } <= {e.method for e in events}
    assert (events[0].caller_name, events[0].outcome, events[0].trace_id) == (
        "Somebody",
        "PERMISSION_DENIED",
        answer.headers["x-request-id"],
    )
    assert (events[0].trace_id in site.log.read_text(), "Wilhelmina" in site.log.read_text()) == (
        True,
        False,
    )


def test_a_host_other_than_loopback_needs_tls(tmp_path):
    # 192.0.2.1 is reserved for documentation, and is refused before any socket is made.
    done = CliRunner().invoke(app, ["serve", f"--data={tmp_path}", "--host=192.0.2.1"])
    assert (done.exit_code, "needs TLS" in done.output) == (2, True)


def test_a_caller_past_its_rate_is_refused_and_no_other(tmp_path):
    site = Site(Settings(data=tmp_path, calls_per_s=5))
    site.migrate()
    gate, (hasty, other) = Gate(site), (admin_token(site, only_first=False) for _ in range(2))
    with refused("RESOURCE_EXHAUSTED", "RATE_LIMITED"):
        [gate.admit(hasty) for _ in range(50)]
    assert gate.admit(other).name == "admin"
    site.database.engine.dispose()


def test_the_hospitals_provider(tmp_path):
    key, foreign = (rsa.generate_private_key(65537, 2048) for _ in range(2))
    keys = {"keys": [jwt.algorithms.RSAAlgorithm.to_jwk(key.public_key(), True) | {"kid": "1"}]}

    class Provider(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(keys).encode())

    def signed(key=key, algorithm="RS384", **changes):
        roles = ["admin", "facemetry:clinician:abc", "facemetry:admin"]
        claims = {
            "iss": "hospital",
            "aud": "facemetry",
            "sub": "7",
            "exp": time.time() + 60,
            "roles": roles,
        }
        bound = jwt.PyJWK(jwt.get_algorithm_by_name(algorithm).to_jwk(key, True), algorithm)
        return jwt.encode(claims | changes, bound, algorithm, {"kid": "1"})

    with HTTPServer(("127.0.0.1", 0), Provider) as provider:
        threading.Thread(target=provider.serve_forever, daemon=True).start()
        oidc = {
            "oidc_issuer": "hospital",
            "oidc_audience": "facemetry",
            "oidc_jwks_url": f"http://127.0.0.1:{provider.server_port}",
        }
        gate = Gate(Site(Settings(data=tmp_path, **oidc)))
        assert gate.admit(signed()).grants == [(api.ROLE_CLINICIAN, "abc")]
        for token in (
            signed(foreign),
            signed(aud="other"),
            signed(iss="other"),
            signed(exp=1),
            signed("x" * 32, "HS256"),
            signed(ec.generate_private_key(ec.SECP256R1()), "ES256"),
        ):
            with pytest.raises(Refusal, match="TOKEN_"):
                gate.admit(token)
        provider.shutdown()
