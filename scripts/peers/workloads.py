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

# How the names of MLX's kernels spell each type.
NAMES = {torch.float32: "float32", torch.float16: "float16"}
FALSE = b"\0"
TRUE = b"\1"


@dataclass(frozen=True)
class Launch:
    entry: str
    threadgroups: tuple[int, int, int]
    threads_per_threadgroup: tuple[int, int, int]
    # The contents of each buffer that the kernel reads, by Metal index.
    inputs: dict[int, Tensor | bytes]
    # The Metal index of the result.
    output: int
    expected: Tensor
    # The relative and the absolute tolerance.
    rel: float = 0
    abs: float = 0
    constants: dict[int, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class Workload:
    size: str
    launches: list[Launch]
    # The same operation in PyTorch.
    peer: Callable[[], object]
    # The arithmetic of a workload that is bound by it; others are measured by the bytes that they move.
    flops: int = 0


def quarters(*shape: int) -> Tensor:
    """Multiples of a quarter, from -1 to 1."""
    return torch.randint(-4, 5, shape).float() / 4


def elementwise(operation: str, dtype: torch.dtype, small: bool) -> Workload:
    size = (1 << 16 if small else 1 << 28) // dtype.itemsize
    name = NAMES[dtype]
    x, y, out = (torch.randn(size, dtype=dtype) for _ in range(3))
    # A thread of these kernels takes eight bytes.
    threads = (256, 1, 1)
    groups = (size * dtype.itemsize // 8 // 256, 1, 1)
    length = struct.pack("<I", size)
    if operation == "copy":
        launch = Launch(f"vn_copy{name}{name}", groups, threads, {0: x, 2: length}, output=1, expected=x)
        return Workload(f"{size:,}", [launch], lambda: out.copy_(x))
    if operation == "add":
        launch = Launch(f"vvn_Add{name}", groups, threads, {0: x, 1: y, 3: length}, output=2, expected=x + y)
        return Workload(f"{size:,}", [launch], lambda: torch.add(x, y, out=out))
    # Metal's bound, and the rounding of the expected value.
    rel = torch.finfo(dtype).eps * (4.5 if dtype == torch.float32 else 1)
    expected = x.double().exp().to(dtype)
    launch = Launch(f"vn_Exp{name}{name}", groups, threads, {0: x, 2: length}, output=1, expected=expected, rel=rel)
    return Workload(f"{size:,}", [launch], lambda: torch.exp(x, out=out))


def matrix_shape(small: bool) -> tuple[int, int]:
    return (8, 512) if small else (16384, 4096)


def softmax(small: bool) -> Workload:
    rows, columns = matrix_shape(small)
    x = torch.randn(rows, columns)
    launch = Launch(
        entry="block_softmax_float32",
        threadgroups=(rows, 1, 1),
        threads_per_threadgroup=(columns // 4, 1, 1),
        inputs={0: x, 2: struct.pack("<i", columns)},
        output=1,
        expected=x.double().softmax(-1).float(),
        rel=1e-5,
    )
    return Workload(f"{rows} x {columns}", [launch], lambda: x.softmax(-1))


def rms_norm(small: bool) -> Workload:
    rows, columns = matrix_shape(small)
    x = torch.randn(rows, columns)
    weights = torch.randn(columns)
    epsilon = 1e-5
    # The last is the stride of the weights.
    scalars = {3: struct.pack("<f", epsilon), 4: struct.pack("<I", columns), 5: struct.pack("<I", 1)}
    norm = torch.nn.functional.rms_norm
    launch = Launch(
        entry="rmsfloat32",
        threadgroups=(rows, 1, 1),
        threads_per_threadgroup=(columns // 4, 1, 1),
        inputs={0: x, 1: weights, **scalars},
        output=2,
        expected=norm(x.double(), [columns], weights.double(), epsilon).float(),
        rel=3e-6,
    )
    return Workload(f"{rows} x {columns}", [launch], lambda: norm(x, [columns], weights, epsilon))


def row_sum(small: bool) -> Workload:
    rows, columns = matrix_shape(small)
    x = quarters(rows, columns)
    launch = Launch(
        entry="row_reduce_simple_sumfloat32",
        threadgroups=(1, rows // 4, 1),
        threads_per_threadgroup=(columns // 4, 1, 1),
        inputs={0: x, 2: struct.pack("<Q", columns), 3: struct.pack("<q", rows)},
        output=1,
        expected=x.double().sum(-1).float(),
    )
    return Workload(f"{rows} x {columns}", [launch], lambda: x.sum(-1))


def whole_sum(small: bool) -> Workload:
    """Two launches: one to a sum for each threadgroup, and one over those."""
    parts, length = (128, 256) if small else (4096, 16384)
    x = quarters(parts, length)

    def sum_each(rows: Tensor) -> Launch:
        count, size = rows.shape
        return Launch(
            entry="all_reduce_sumfloat32",
            threadgroups=(1, count, 1),
            threads_per_threadgroup=(min(size // 4, 1024), 1, 1),
            inputs={0: rows, 2: struct.pack("<Q", count * size), 3: struct.pack("<Q", size)},
            output=1,
            expected=rows.double().sum(-1).float(),
        )

    first = sum_each(x)
    # The second launch takes the partial sums as one row.
    second = sum_each(first.expected[None])
    return Workload(f"{parts * length:,}", [first, second], x.sum)


def gemv(small: bool) -> Workload:
    size = 256 if small else 8192
    matrix = quarters(size, size)
    vector = quarters(size)
    # The lengths of the two vectors and of a row, and then one batch with strides of zero.
    sizes = dict.fromkeys((4, 5, 6), struct.pack("<i", size))
    batch = dict.fromkeys((9, 10), struct.pack("<i", 1)) | dict.fromkeys((11, 12), bytes(8))
    launch = Launch(
        entry="gemv_float32_bm8_bn1_sm1_sn32_tm4_tn4_nc0_axpby0",
        threadgroups=(size // 32, 1, 1),
        threads_per_threadgroup=(32, 1, 8),
        inputs={0: matrix, 1: vector, **sizes, **batch},
        output=3,
        expected=(matrix.double() @ vector.double()).float(),
    )
    return Workload(f"{size} x {size}", [launch], lambda: torch.mv(matrix, vector))


def quantised_gemv(small: bool) -> Workload:
    """4-bit weights in groups of 64, with bfloat scales and activations, as PyTorch's own kernel takes them."""
    rows, columns = (32, 512) if small else (16384, 16384)
    packed = torch.randint(0, 256, (rows, columns // 2), dtype=torch.uint8)
    scales = quarters(rows, columns // 64)
    biases = quarters(rows, columns // 64)
    x = quarters(1, columns)
    levels = torch.stack([packed & 15, packed >> 4], -1).view(rows, -1, 64)
    weights = (levels * scales[..., None] + biases[..., None]).view(rows, columns)
    expected = (weights.double() @ x.double().T).bfloat16()

    scales = scales.bfloat16()
    biases = biases.bfloat16()
    x = x.bfloat16()
    launch = Launch(
        entry="affine_qmv_fast_bfloat16_t_gs_64_b_4_hgs_0_batch_0_pr_0_r_4",
        threadgroups=(1, rows // 8, 1),
        threads_per_threadgroup=(32, 2, 1),
        inputs={0: packed, 1: scales, 2: biases, 3: x, 5: struct.pack("<i", columns), 6: struct.pack("<i", rows)},
        output=4,
        expected=expected,
    )

    # PyTorch centres the levels on 8.
    groups = torch.stack([scales.T, (biases + 8 * scales).T], -1).contiguous()
    if x.is_cuda:
        # It has the two levels of a byte in the other order.
        tiled = torch._convert_weight_to_int4pack(packed << 4 | packed >> 4, 8)
        multiply = torch._weight_int4pack_mm
    else:
        tiled = torch._convert_weight_to_int4pack_for_cpu(levels.view(rows, columns).int(), 1)
        multiply = torch._weight_int4pack_mm_for_cpu
    return Workload(f"{rows} x {columns}", [launch], lambda: multiply(x, tiled, 64, groups))


def gemm(small: bool) -> Workload:
    size = 128 if small else 4096
    a = quarters(size, size)
    b = quarters(size, size)
    tiles = size // 64
    # M, N, K, three leading dimensions, the tiles, three batch strides, the swizzle, the steps along K, batch rank.
    parameters = struct.pack("<8i3q3i4x", *[size] * 6, tiles, tiles, 0, 0, 0, 0, size // 16, 1)
    launch = Launch(
        entry="steel_gemm_fused_nn_float32_float32_bm64_bn64_bk16_wm2_wn2",
        threadgroups=(tiles, tiles, 1),
        threads_per_threadgroup=(32, 2, 2),
        inputs={0: a, 1: b, 4: parameters},
        output=3,
        expected=(a.double() @ b.double()).float(),
        # It has no batch and nothing to add, and each of its three dimensions is whole tiles.
        constants=dict.fromkeys((10, 100, 110), FALSE) | dict.fromkeys((200, 201, 202), TRUE),
    )
    return Workload(f"{size} cubed", [launch], lambda: a @ b, flops=2 * size**3)


def attention(dtype: torch.dtype, small: bool) -> Workload:
    heads, length = (2, 64) if small else (32, 2048)
    width = 64
    name = NAMES[dtype]
    q, k, v = (torch.randn(1, heads, length, width, dtype=dtype) for _ in range(3))
    tiles = length // 32
    # The batch, the heads, their width, two lengths, the heads that share a key, the scale, four counts of tiles, and
    # no remainders or offset. The strides of the three inputs and of the output follow.
    shape = (1, heads, width, length, length, 1, width**-0.5, *[tiles] * 4, 0, 0, 0)
    strides = (heads * length * width, length * width, width)
    attend = torch.nn.functional.scaled_dot_product_attention
    launch = Launch(
        entry=f"steel_attention_{name}_bq32_bk32_bd64_bv64_wm4_wn1_mask{name}",
        threadgroups=(tiles, heads, 1),
        threads_per_threadgroup=(32, 4, 1),
        inputs={0: q, 1: k, 2: v, 4: struct.pack("<6if7i12q", *shape, *strides * 4)},
        output=3,
        expected=attend(q.double(), k.double(), v.double()).to(dtype),
        # The kernel sums in single precision, with cancellation, and rounds once more for a half.
        rel=torch.finfo(dtype).eps,
        abs=1e-5,
        # Both lengths are whole tiles, and every option is off.
        constants=dict.fromkeys((200, 201), TRUE) | dict.fromkeys((300, 301, 302, 303), FALSE) | {304: bytes(4)},
    )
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
