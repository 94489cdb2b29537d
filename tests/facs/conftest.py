import pytest
from support import tracked

from facemetry.core.frontal import COARSE_GRID
from facemetry.stabilization.head_model import HeadModel
from facemetry.synthetic.face import draw_face


@pytest.fixture(scope="module")
def face():
    seen = tracked(draw_face({}))
    return HeadModel.fit([seen], None).at_rest(seen, COARSE_GRID)
