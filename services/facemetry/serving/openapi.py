"""The gateway's routes and its OpenAPI document, both from the contract."""

import json
import re
from dataclasses import dataclass
from importlib.metadata import version
from importlib.resources import files
from typing import Any

from google.protobuf.descriptor import Descriptor, MethodDescriptor
from google.protobuf.descriptor import FieldDescriptor as Field

from facemetry.serving.contract import PUBLIC, rule_of

Json = dict[str, Any]
_SCALARS: dict[int, Json] = {
    Field.TYPE_STRING: {"type": "string"},
    Field.TYPE_BOOL: {"type": "boolean"},
    Field.TYPE_DOUBLE: {"type": "number"},
    Field.TYPE_INT32: {"type": "integer", "format": "int32"},
    Field.TYPE_INT64: {"type": ["string", "integer"], "format": "int64"},
    Field.TYPE_BYTES: {"type": "string", "contentEncoding": "base64"},
}
_ERROR = {
    "type": "object",
    "required": ["code", "reason", "message"],
    "properties": {name: {"type": "string"} for name in ("code", "reason", "message")},
}


@dataclass(frozen=True)
class Route:
    method: MethodDescriptor
    verb: str
    path: str

    @property
    def in_path(self) -> list[str]:
        return re.findall(r"{(\w+)}", self.path)

    @property
    def has_json_body(self) -> bool:
        return self.verb in ("POST", "PATCH")

    @property
    def in_query(self) -> dict[str, Field]:
        fields = [] if self.has_json_body else self.method.input_type.fields
        return {
            f.name: f for f in fields if f.name not in self.in_path and f.type != Field.TYPE_BYTES
        }


ROUTES = [Route(own, *rule_of(own).http.split()) for service in PUBLIC for own in service.methods]


def document() -> Json:
    comments = json.loads((files("facemetry_client.v1") / "comments.json").read_text())
    schemas: Json = {"Error": _ERROR}

    def said(described: Field | Descriptor | MethodDescriptor) -> Json:
        return (
            {"description": comments[described.full_name]}
            if described.full_name in comments
            else {}
        )

    def of_field(field: Field) -> Json:
        if field.message_type and field.message_type.GetOptions().map_entry:
            return {
                "type": "object",
                "additionalProperties": of_field(field.message_type.fields[1]),
            }
        if field.enum_type:
            one: Json = {"type": "string", "enum": list(field.enum_type.values_by_name)}
        else:
            one = reference(field.message_type) if field.message_type else _SCALARS[field.type]
        return {"type": "array", "items": one} if field.is_repeated else one

    def of_message(message: Descriptor, without: list[str]) -> Json:
        # In protobuf's JSON, null stands for a field that is left out.
        fields = {
            own.name: {"anyOf": [of_field(own), {"type": "null"}]} | said(own)
            for own in message.fields
            if own.name not in without
        }
        return {"type": "object", "properties": fields} | said(message)

    def reference(message: Descriptor) -> Json:
        if message.name == "Timestamp":
            return {"type": "string", "format": "date-time"}
        schemas[message.name] = of_message(message, [])
        return {"$ref": f"#/components/schemas/{message.name}"}

    paths: Json = {}
    for route in ROUTES:
        method, raw = route.method, {"schema": {"type": "string", "format": "binary"}}
        fields = method.input_type.fields_by_name
        answer = (
            {"*/*": raw}
            if method.server_streaming
            else {"application/json": {"schema": reference(method.output_type)}}
        )
        error = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
        operation = said(method) | {
            "operationId": method.name,
            "tags": [method.containing_service.name],
            "parameters": [
                {
                    "name": name,
                    "in": place,
                    "required": place == "path",
                    "schema": of_field(fields[name]),
                }
                | said(fields[name])
                for place, names in (("path", route.in_path), ("query", list(route.in_query)))
                for name in names
            ],
            "responses": {
                "200": {"description": "Done.", "content": answer},
                "default": {
                    "description": "Refused. The reason is for programs.",
                    "content": error,
                },
            },
        }
        if method.client_streaming:
            operation["requestBody"] = {"content": {"application/octet-stream": raw}}
        elif route.has_json_body:
            body = {"schema": of_message(method.input_type, route.in_path)}
            operation["requestBody"] = {"content": {"application/json": body}}
        paths.setdefault(route.path, {})[route.verb.lower()] = operation
    return {
        "openapi": "3.1.0",
        "info": {"title": "Facemetry", "version": version("facemetry")},
        "security": [{"token": []}],
        "paths": paths,
        "components": {
            "schemas": schemas,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }
