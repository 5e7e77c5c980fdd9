"""Linear layers multiplied by ONNX Runtime, whose int8 kernels are fast on every CPU.

No row's result depends on the other rows, so a token comes out the same whatever shares its batch.
"""

from functools import cache

import onnx
import onnxruntime
import torch
from torch import Tensor

# A CPU without VNNI adds pairs of products in 16 bits. Larger weights overflow, so need a slower kernel.
NARROW, WIDE = 63, 127

_HEADER = '<ir_version: 9, opset_import: ["" : 13, "com.microsoft" : 1]>'
_FLOAT = "linear (float[m, k] given) => (float[m, n] result) { result = Gemm(given, weight, bias) }"
_INT8 = """
linear (float[m, k] given) => (float[m, n] product, float[m] step)
<float one = {1}, float least = {1e-20}, float levels = {127}, uint8 zero = {128}>
{
    highest = ReduceMax<axes = [1], keepdims = 0>(given)
    lowest = ReduceMin<axes = [1], keepdims = 0>(given)
    deepest = Neg(lowest)
    largest = Max(highest, deepest, least)
    step = Div(largest, levels)
    rows = Shape(step)
    zeros = Expand(zero, rows)
    integers = QuantizeLinear<axis = 0>(given, step, zeros)
    product = com.microsoft.MatMulIntegerToFloat(integers, weight, one, scale, zero, weight_zero)
}
"""


def quantized(
    weight: Tensor, bias: Tensor | None, examples: Tensor | None, largest: int
) -> dict[str, Tensor]:
    """What `Int8Linear` needs of a layer.

    An encoder's inputs are huge in a few places, and the rest would round to nothing beside those. Given
    examples, the inputs are centred, and half of their unevenness moves to the weights, as in SmoothQuant.
    """
    tensors = {} if bias is None else {"bias": bias}
    if examples is not None:
        spread, centre = torch.std_mean(examples, dim=0)
        evenness = ((weight.std(0) + 1e-6) / (spread.clamp(min=spread.median()) + 1e-6)).sqrt()
        bias = tensors.get("bias", 0) + weight @ centre
        tensors = {"bias": bias, "centring": -centre * evenness, "evenness": evenness}
        weight = weight / evenness
    scale = weight.abs().amax(1).clamp(min=1e-20) / largest
    return {"weight": (weight / scale[:, None]).round().to(torch.int8).T, "scale": scale, **tensors}


class Int8Linear:
    def __init__(self, tensors: dict[str, Tensor]) -> None:
        self._tensors, weight, zero = tensors, tensors["weight"], torch.tensor(0, dtype=torch.int8)
        if _overflows() and weight.abs().max() > NARROW:
            weight, zero = (each.view(torch.uint8) ^ 128 for each in (weight, zero))
        self._session = _session(_INT8, weight=weight, weight_zero=zero, scale=tensors["scale"])

    def __call__(self, states: Tensor) -> Tensor:
        tensors = self._tensors
        if "evenness" in tensors:
            states = torch.addcmul(tensors["centring"], states, tensors["evenness"])
        product, step = self._session.run(None, {"given": states.numpy()})
        product, step = torch.from_numpy(product), torch.from_numpy(step[:, None])
        if "bias" in tensors:
            return torch.addcmul(tensors["bias"], product, step, out=product)
        return product.mul_(step)


class FloatLinear:
    """Unlike torch's, it adds in the same order for any number of rows."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        self._session = _session(_FLOAT, weight=weight, bias=bias)

    def __call__(self, states: Tensor) -> Tensor:
        return torch.from_numpy(self._session.run(None, {"given": states.numpy()})[0])


@cache
def _overflows() -> bool:
    weight = torch.full((64, 16), WIDE, dtype=torch.int8)
    session = _session(_INT8, weight=weight, weight_zero=weight[0, 0] * 0, scale=torch.ones(16))
    product, _ = session.run(None, {"given": torch.ones(4, 64).numpy()})
    return bool((product != 64 * 127 * WIDE).any())


def _session(graph: str, **constants: Tensor) -> onnxruntime.InferenceSession:
    model = onnx.parser.parse_model(_HEADER + graph)
    model.graph.initializer.extend(
        onnx.numpy_helper.from_array(tensor.numpy(), name) for name, tensor in constants.items()
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Batches run side by side, each on one core.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False  # Or each layer hoards memory.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
