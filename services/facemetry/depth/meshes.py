"""Rest and peak as meshes, with Open3D. This module needs the `surfaces` extra."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import open3d as o3d

from facemetry.core.arrays import Flags, Floats
from facemetry.core.depth import Shell, Swelling

_STILL_REACH_MM = 6
_ICP_REACH_MM = 3
_MAX_CORRECTION_MM = 2
_LONGEST_EDGE_MM = 9


@dataclass(frozen=True)
class Meshes:
    rest_ply: bytes
    peak_ply: bytes
    outward_mm: Floats
    """From each place of the resting shell to the peak's mesh; NaN where either has none."""


def mesh_surfaces(swelling: Swelling, still_mm: Floats) -> Meshes | None:
    """`still_mm` are points of the face that the task leaves still. None without a surface."""
    rest, peak = _mesh(swelling.rest), _mesh(swelling.peak)
    if not rest.has_triangles() or not peak.has_triangles():
        return None
    peak.transform(_register(rest, peak, still_mm))
    scene = o3d.t.geometry.RaycastingScene(nthreads=1)
    scene.add_triangles(o3d.t.geometry.TriangleMesh.from_legacy(peak))
    both = np.isfinite(swelling.outward_mm)
    places = swelling.rest.points_mm[both].astype(np.float32)
    nearest = scene.compute_closest_points(o3d.core.Tensor.from_numpy(places), nthreads=1)
    outward = np.full(both.shape, np.nan)
    outward[both] = (
        (nearest["points"].numpy() - places) * nearest["primitive_normals"].numpy()
    ).sum(1)
    return Meshes(_ply(rest), _ply(peak), outward)


def _mesh(shell: Shell) -> o3d.geometry.TriangleMesh:
    at = np.arange(shell.radius_mm.size).reshape(shell.radius_mm.shape)
    a, b, c, d = at[:-1, :-1], at[1:, :-1], at[:-1, 1:], at[1:, 1:]
    triangles = np.concatenate([np.dstack([a, b, c]), np.dstack([c, b, d])]).reshape(-1, 3)
    points = shell.points_mm.reshape(-1, 3)
    corners = points[triangles]
    whole: Flags = (
        np.linalg.norm(corners - np.roll(corners, 1, 1), axis=2).max(1) < _LONGEST_EDGE_MM
    )
    mesh = o3d.geometry.TriangleMesh(
        o3d.utility.Vector3dVector(np.nan_to_num(points)),
        o3d.utility.Vector3iVector(triangles[whole].astype(np.int32)),
    )
    return mesh.remove_unreferenced_vertices().compute_vertex_normals()


def _register(
    rest: o3d.geometry.TriangleMesh, peak: o3d.geometry.TriangleMesh, still_mm: Floats
) -> Floats:
    target = o3d.geometry.PointCloud(rest.vertices)
    target.normals = rest.vertex_normals
    source = o3d.geometry.PointCloud(peak.vertices)
    to_still = np.linalg.norm(np.asarray(peak.vertices)[:, None, :2] - still_mm[:, :2], axis=2).min(
        1
    )
    source = source.select_by_index(np.flatnonzero(to_still < _STILL_REACH_MM).tolist())
    icp = o3d.pipelines.registration
    method = icp.TransformationEstimationPointToPlane(icp.TukeyLoss(_ICP_REACH_MM))
    found = icp.registration_icp(source, target, _ICP_REACH_MM, np.eye(4), method).transformation
    # A smooth forehead lets the fit slide. The skin's texture has placed it better than that.
    points = np.asarray(peak.vertices)
    moved = np.linalg.norm(points @ found[:3, :3].T + found[:3, 3] - points, axis=1).max()
    return found if moved < _MAX_CORRECTION_MM else np.eye(4)


def _ply(mesh: o3d.geometry.TriangleMesh) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "mesh.ply")
        o3d.io.write_triangle_mesh(path, mesh, write_vertex_normals=False)
        return path.read_bytes()
