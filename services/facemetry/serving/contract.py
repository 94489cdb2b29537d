"""The contract's services, as descriptors."""

from google.protobuf import descriptor_pool
from google.protobuf.descriptor import MethodDescriptor

from facemetry_client import api
from facemetry_client.v1 import common_pb2, stages_pb2

PUBLIC = [
    descriptor_pool.Default().FindServiceByName(f"facemetry.v1.{name}Service")
    for name in (
        "Study",
        "Examination",
        "Operation",
        "Result",
        "Grading",
        "Model",
        "Access",
        "Node",
        "Review",
        "Rating",
    )
]
STAGES = {
    name: stages_pb2.DESCRIPTOR.services_by_name[f"{service}Service"]
    for name, service in {
        "sync": "Sync",
        "tracking": "Tracking",
        "depth": "Depth",
        "stabilization": "Stabilization",
        "features": "Feature",
        "facs": "Facs",
        "models": "ModelServing",
    }.items()
}


def rule_of(method: MethodDescriptor) -> api.Rule:
    return method.GetOptions().Extensions[common_pb2.rule]  # type: ignore[index]
