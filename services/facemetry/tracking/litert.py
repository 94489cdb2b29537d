"""Running one of the packed models."""

from importlib.resources import files

from ai_edge_litert.interpreter import Interpreter

from facemetry.core.arrays import Floats

MODELS = files("facemetry.tracking") / "models"


class Model:
    """One interpreter on one core. It is not thread-safe: each thread needs its own."""

    def __init__(self, name: str) -> None:
        self._interpreter = Interpreter(model_content=(MODELS / name).read_bytes(), num_threads=1)
        self._interpreter.allocate_tensors()
        self._inputs = [detail["index"] for detail in self._interpreter.get_input_details()]
        self._outputs = [detail["index"] for detail in self._interpreter.get_output_details()]

    def __call__(self, *inputs: Floats) -> list[Floats]:
        """Inputs and outputs have no batch axis."""
        for index, value in zip(self._inputs, inputs, strict=True):
            self._interpreter.set_tensor(index, value[None])
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(index)[0] for index in self._outputs]
