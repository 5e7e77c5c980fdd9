"""A linear layer in 8-bit integers, multiplied by ONNX Runtime, which has the fastest kernels."""

import onnx
import onnxruntime
import torch
from torch import Tensor

# A CPU without VNNI adds pairs of products in 16 bits, which weights of 8 bits would overflow.
_LARGEST_WEIGHT = 63

# Each row has its own scale, so that no token's result depends on its batch mates.
_GRAPH = """
<ir_version: 9, opset_import: ["" : 13, "com.microsoft" : 1]>
linear (float[rows, inputs] given) => (float[rows, outputs] result)
<float one = {{1}}, float least = {{1e-20}}, float levels = {{127}}, uint8 zero = {{128}}>
{{
    {evening}
    sizes = Abs({inputs})
    largest = ReduceMax<axes = [1]>(sizes)
    positive = Max(largest, least)
    step = Div(positive, levels)
    steps = Div({inputs}, step)
    integers = QuantizeLinear(steps, one, zero)
    product = com.microsoft.MatMulIntegerToFloat(integers, weight, one, scale, zero)
    {scaling}
}}
"""


def quantized(weight: Tensor, bias: Tensor | None, examples: Tensor | None) -> dict[str, Tensor]:
    """What `Int8Linear` needs of a layer.

    An encoder's inputs are huge in a few places, and the rest would round to nothing beside those. Given
    examples, the inputs are centred, and half of their unevenness moves to the weights, as in SmoothQuant.
    """
    tensors = {} if bias is None else {"bias": bias}
    if examples is not None:
        spread, centre = torch.std_mean(examples, dim=0)
        evenness = ((weight.std(0) + 1e-6) / (spread.clamp(min=spread.median()) + 1e-6)).sqrt()
        tensors = {"bias": tensors.get("bias", 0) + weight @ centre, "centre": centre, "evenness": evenness}
        weight = weight / evenness
    scale = weight.abs().amax(1).clamp(min=1e-20) / _LARGEST_WEIGHT
    return {"weight": (weight / scale[:, None]).round().to(torch.int8).T, "scale": scale, **tensors}


class Int8Linear:
    def __init__(self, tensors: dict[str, Tensor]) -> None:
        is_evened = "centre" in tensors
        graph = _GRAPH.format(
            evening="centred = Sub(given, centre) evened = Mul(centred, evenness)" if is_evened else "",
            inputs="evened" if is_evened else "given",
            scaling="scaled = Mul(product, step) result = Add(scaled, bias)"
            if "bias" in tensors
            else "result = Mul(product, step)",
        )
        model = onnx.parser.parse_model(graph)
        model.graph.initializer.extend(
            onnx.numpy_helper.from_array(tensor.numpy(), name) for name, tensor in tensors.items()
        )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Batches run side by side, each on one core.
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False  # Or each layer hoards memory.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        self._session = onnxruntime.InferenceSession(
            model.SerializeToString(), options, providers=["CPUExecutionProvider"]
        )

    def __call__(self, states: Tensor) -> Tensor:
        (result,) = self._session.run(None, {"given": states.numpy()})
        return torch.from_numpy(result)
