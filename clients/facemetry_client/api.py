"""All public messages and enum values of the contract, in one namespace."""

# ruff: noqa: F403
from facemetry_client.v1.access_pb2 import *
from facemetry_client.v1.common_pb2 import *
from facemetry_client.v1.examinations_pb2 import *
from facemetry_client.v1.grading_pb2 import *
from facemetry_client.v1.models_pb2 import *
from facemetry_client.v1.nodes_pb2 import *
from facemetry_client.v1.operations_pb2 import *
from facemetry_client.v1.rating_pb2 import *
from facemetry_client.v1.results_pb2 import *
from facemetry_client.v1.review_pb2 import *
from facemetry_client.v1.studies_pb2 import *
