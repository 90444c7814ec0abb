"""MLX's kernels at realistic sizes, each beside the same operation in PyTorch.

Expected results are computed in double precision. Data that is summed is made of quarters, so that every order of
the additions gives the same sum and the tolerance is zero.
"""

import struct
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import torch
from torch import Tensor

NAMES = {torch.float32: "float32", torch.float16: "float16"}


@dataclass(frozen=True)
class Launch:
    entry: str
    threadgroups: tuple[int, int, int]
    threads_per_threadgroup: tuple[int, int, int]
    inputs: dict[int, Tensor | bytes]
    output: int
    expected: Tensor
    rel: float = 0
    abs: float = 0
    constants: dict[int, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class Workload:
    size: str
    launches: list[Launch]
    peer: Callable[[], object]
    flops: int = 0
    """The arithmetic of a workload that is bound by it; others are measured by the bytes that they move."""


def quarters(*shape: int) -> Tensor:
    return torch.randint(-4, 5, shape).float() / 4


def elementwise(operation: str, dtype: torch.dtype, small: bool) -> Workload:
    size, name = (1 << 16 if small else 1 << 28) // dtype.itemsize, NAMES[dtype]
    x, y, out = (torch.randn(size, dtype=dtype) for _ in range(3))
    # A thread of these kernels takes eight bytes.
    grid, length = ((size * dtype.itemsize // 8 // 256, 1, 1), (256, 1, 1)), struct.pack("<I", size)
    if operation == "copy":
        launch = Launch(f"vn_copy{name}{name}", *grid, {0: x, 2: length}, 1, x)
        return Workload(f"{size:,}", [launch], lambda: out.copy_(x))
    if operation == "add":
        launch = Launch(f"vvn_Add{name}", *grid, {0: x, 1: y, 3: length}, 2, x + y)
        return Workload(f"{size:,}", [launch], lambda: torch.add(x, y, out=out))
    # Metal's bound, and the rounding of the expected value.
    rel = torch.finfo(dtype).eps * (4.5 if dtype == torch.float32 else 1)
    launch = Launch(f"vn_Exp{name}{name}", *grid, {0: x, 2: length}, 1, x.double().exp().to(dtype), rel)
    return Workload(f"{size:,}", [launch], lambda: torch.exp(x, out=out))


def matrix_shape(small: bool) -> tuple[int, int]:
    return (8, 512) if small else (16384, 4096)


def softmax(small: bool) -> Workload:
    rows, columns = matrix_shape(small)
    x = torch.randn(rows, columns)
    inputs: dict[int, Tensor | bytes] = {0: x, 2: struct.pack("<i", columns)}
    expected = x.double().softmax(-1).float()
    launch = Launch("block_softmax_float32", (rows, 1, 1), (columns // 4, 1, 1), inputs, 1, expected, rel=1e-5)
    return Workload(f"{rows} x {columns}", [launch], lambda: x.softmax(-1))


def rms_norm(small: bool) -> Workload:
    rows, columns = matrix_shape(small)
    x, weights, norm = torch.randn(rows, columns), torch.randn(columns), torch.nn.functional.rms_norm
    scalars = {3: struct.pack("<f", 1e-5), 4: struct.pack("<I", columns), 5: struct.pack("<I", 1)}
    expected = norm(x.double(), [columns], weights.double(), 1e-5).float()
    launch = Launch("rmsfloat32", (rows, 1, 1), (columns // 4, 1, 1), {0: x, 1: weights, **scalars}, 2, expected, 3e-6)
    return Workload(f"{rows} x {columns}", [launch], lambda: norm(x, [columns], weights, 1e-5))


def row_sum(small: bool) -> Workload:
    rows, columns = matrix_shape(small)
    x = quarters(rows, columns)
    inputs: dict[int, Tensor | bytes] = {0: x, 2: struct.pack("<Q", columns), 3: struct.pack("<q", rows)}
    expected = x.double().sum(-1).float()
    launch = Launch("row_reduce_simple_sumfloat32", (1, rows // 4, 1), (columns // 4, 1, 1), inputs, 1, expected)
    return Workload(f"{rows} x {columns}", [launch], lambda: x.sum(-1))


def whole_sum(small: bool) -> Workload:
    """Two launches: one to a sum for each threadgroup, and one over those."""
    parts, length = (128, 256) if small else (4096, 16384)
    x = quarters(parts, length)

    def launch(rows: Tensor) -> Launch:
        count, size = rows.shape
        inputs: dict[int, Tensor | bytes] = {0: rows, 2: struct.pack("<Q", count * size), 3: struct.pack("<Q", size)}
        threads = min(size // 4, 1024)
        return Launch("all_reduce_sumfloat32", (1, count, 1), (threads, 1, 1), inputs, 1, rows.double().sum(-1).float())

    first = launch(x)
    return Workload(f"{parts * length:,}", [first, launch(first.expected[None])], x.sum)


def gemv(small: bool) -> Workload:
    size = 256 if small else 8192
    matrix, vector, one = quarters(size, size), quarters(size), struct.pack("<i", 1)
    scalars = dict.fromkeys((4, 5, 6), struct.pack("<i", size)) | {9: one, 10: one, 11: bytes(8), 12: bytes(8)}
    entry, expected = "gemv_float32_bm8_bn1_sm1_sn32_tm4_tn4_nc0_axpby0", (matrix.double() @ vector.double()).float()
    launch = Launch(entry, (size // 32, 1, 1), (32, 1, 8), {0: matrix, 1: vector, **scalars}, 3, expected)
    return Workload(f"{size} x {size}", [launch], lambda: torch.mv(matrix, vector))


def quantised_gemv(small: bool) -> Workload:
    """4-bit weights in groups of 64, with bfloat scales and activations, as PyTorch's own kernel takes them."""
    rows, columns = (32, 512) if small else (16384, 16384)
    packed = torch.randint(0, 256, (rows, columns // 2), dtype=torch.uint8)
    scales, biases, x = quarters(rows, columns // 64), quarters(rows, columns // 64), quarters(1, columns)
    levels = torch.stack([packed & 15, packed >> 4], -1).view(rows, -1, 64)
    weights = (levels * scales[..., None] + biases[..., None]).view(rows, columns)
    expected = (weights.double() @ x.double().T).bfloat16()
    scales, biases, x = scales.bfloat16(), biases.bfloat16(), x.bfloat16()
    scalars = {5: struct.pack("<i", columns), 6: struct.pack("<i", rows)}
    entry = "affine_qmv_fast_bfloat16_t_gs_64_b_4_hgs_0_batch_0_pr_0_r_4"
    launch = Launch(
        entry, (1, rows // 8, 1), (32, 2, 1), {0: packed, 1: scales, 2: biases, 3: x, **scalars}, 4, expected
    )
    # PyTorch centres the levels on 8.
    groups = torch.stack([scales.T, (biases + 8 * scales).T], -1).contiguous()
    if x.is_cuda:
        tiled, multiply = torch._convert_weight_to_int4pack(packed << 4 | packed >> 4, 8), torch._weight_int4pack_mm
    else:
        tiled = torch._convert_weight_to_int4pack_for_cpu(levels.view(rows, columns).int(), 1)
        multiply = torch._weight_int4pack_mm_for_cpu
    return Workload(f"{rows} x {columns}", [launch], lambda: multiply(x, tiled, 64, groups))


def gemm(small: bool) -> Workload:
    size = 128 if small else 4096
    a, b, tiles = quarters(size, size), quarters(size, size), size // 64
    # M, N, K, three leading dimensions, the tiles, three batch strides, the swizzle, the steps along K, batch rank.
    parameters = struct.pack("<8i3q3i4x", *[size] * 6, tiles, tiles, 0, 0, 0, 0, size // 16, 1)
    constants = dict.fromkeys((10, 100, 110), b"\0") | dict.fromkeys((200, 201, 202), b"\1")
    entry, expected = "steel_gemm_fused_nn_float32_float32_bm64_bn64_bk16_wm2_wn2", (a.double() @ b.double()).float()
    launch = Launch(entry, (tiles, tiles, 1), (32, 2, 2), {0: a, 1: b, 4: parameters}, 3, expected, constants=constants)
    return Workload(f"{size} cubed", [launch], lambda: a @ b, flops=2 * size**3)


def attention(dtype: torch.dtype, small: bool) -> Workload:
    (heads, length), width, name = (2, 64) if small else (32, 2048), 64, NAMES[dtype]
    q, k, v = (torch.randn(1, heads, length, width, dtype=dtype) for _ in range(3))
    tiles, strides = length // 32, (heads * length * width, length * width, width)
    shape = (1, heads, width, length, length, 1, width**-0.5, *[tiles] * 4, 0, 0, 0)
    inputs: dict[int, Tensor | bytes] = {0: q, 1: k, 2: v, 4: struct.pack("<6if7i12q", *shape, *strides * 4)}
    constants = dict.fromkeys((200, 201), b"\1") | dict.fromkeys((300, 301, 302, 303), b"\0") | {304: bytes(4)}
    attend = torch.nn.functional.scaled_dot_product_attention
    expected = attend(q.double(), k.double(), v.double()).to(dtype)
    # The kernel sums in single precision, with cancellation, and rounds once more for a half.
    entry, rel = f"steel_attention_{name}_bq32_bk32_bd64_bv64_wm4_wn1_mask{name}", torch.finfo(dtype).eps
    launch = Launch(entry, (tiles, heads, 1), (32, 4, 1), inputs, 3, expected, rel, 1e-5, constants)
    flops = 4 * heads * length**2 * width
    return Workload(f"{heads} x {length} x {width}", [launch], lambda: attend(q, k, v), flops)


WORKLOADS: dict[str, Callable[[bool], Workload]] = {
    **{
        f"{op}-{name}": partial(elementwise, op, dtype)
        for op in ("copy", "add", "exp")
        for dtype, name in NAMES.items()
    },
    "softmax": softmax,
    "rms-norm": rms_norm,
    "row-sum": row_sum,
    "whole-sum": whole_sum,
    "gemv": gemv,
    "quantised-gemv": quantised_gemv,
    "gemm": gemm,
    **{f"attention-{name}": partial(attention, dtype) for dtype, name in NAMES.items()},
}
