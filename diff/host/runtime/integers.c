// Metal's integer functions and atomics, computed in 128 bits.

static __int128 least(__int128 x, __int128 y) { return x < y ? x : y; }

static __int128 greatest(__int128 x, __int128 y) { return x > y ? x : y; }

// The operations that atomics and simd reductions share.
static uint64_t combine(const char *stem, Shape shape, bool is_signed, uint64_t left, uint64_t right) {
    if (is_real(shape)) {
        double x = decode(shape.kind, left);
        double y = decode(shape.kind, right);
        if (IS("add") || IS("sum") || IS("sub")) return encode(shape.kind, IS("sub") ? x - y : x + y);
        if (IS("product")) return encode(shape.kind, x * y);
        if (IS("min") || IS("max")) return encode(shape.kind, IS("min") ? fmin(x, y) : fmax(x, y));
        unsupported(stem);
    }
    __int128 x = widen(left, shape.bits, is_signed);
    __int128 y = widen(right, shape.bits, is_signed);
    if (IS("add") || IS("sum") || IS("sub")) return (IS("sub") ? x - y : x + y) & ones(shape.bits);
    if (IS("product")) return left * right & ones(shape.bits);
    if (IS("min") || IS("max")) return (IS("min") ? least(x, y) : greatest(x, y)) & ones(shape.bits);
    if (IS("and")) return left & right;
    if (IS("or")) return left | right;
    if (IS("xor")) return left ^ right;
    unsupported(stem);
}

// One element of the result. The caller cuts it to its width.
static uint64_t integer_function(const Intrinsic *call, const Slot *slots, unsigned index) {
    const char *stem = call->stem;
    unsigned width = call->shapes[1].bits;
    uint64_t bits = BITS(1, index);
    __int128 x = INTEGER(1, index);
    __int128 y = INTEGER(2, index);
    __int128 z = INTEGER(3, index);
    // The ends of the type.
    __int128 high = ones(call->is_signed ? width - 1 : width);
    __int128 low = call->is_signed ? -high - 1 : 0;
    // This is unsigned because the product of two `ulong` needs all 128 bits.
    unsigned __int128 product = (unsigned __int128)x * y;

    if (IS("min")) return least(x, y);
    if (IS("max")) return greatest(x, y);
    if (IS("abs")) return greatest(x, -x);
    if (IS("abs_diff")) return greatest(x - y, y - x);
    if (IS("min3")) return least(least(x, y), z);
    if (IS("max3")) return greatest(greatest(x, y), z);
    if (IS("median3")) return x + y + z - least(least(x, y), z) - greatest(greatest(x, y), z);
    if (IS("clamp")) return least(greatest(x, y), z);
    if (IS("add_sat")) return least(greatest(x + y, low), high);
    if (IS("sub_sat")) return least(greatest(x - y, low), high);
    if (IS("hadd")) return (x + y) >> 1;
    if (IS("rhadd")) return (x + y + 1) >> 1;
    if (IS("mul_hi")) return product >> width;
    if (IS("mad_hi")) return (product >> width) + z;
    if (IS("mul24")) return product;
    if (IS("mad24")) return product + z;
    if (IS("mad_sat") && call->is_signed) return least(greatest(x * y + z, low), high);
    if (IS("mad_sat")) return product + z > (unsigned __int128)high ? high : product + z;
    if (IS("popcount")) return __builtin_popcountll(bits);
    if (IS("clz")) return bits ? __builtin_clzll(bits) - (64 - width) : width;
    if (IS("ctz")) return bits ? (unsigned)__builtin_ctzll(bits) : width;
    if (IS("rotate")) return ((unsigned __int128)bits << width | bits) >> (width - BITS(2, index) % width);
    if (IS("reverse_bits")) {
        uint64_t result = 0;
        for (unsigned bit = 0; bit < width; bit++) result = result << 1 | (bits >> bit & 1);
        return result;
    }
    if (IS("extract_bits")) return z == 0 ? 0 : widen(bits >> y & ones(z), z, call->is_signed);
    if (IS("insert_bits")) {
        uint64_t field = ones(BITS(4, 0)) << z;
        return (bits & ~field) | (BITS(2, index) << z & field);
    }
    unsupported(call->name);
}

static void integer_intrinsic(const Intrinsic *call, Slot *slots) {
    for (unsigned index = 0; index < call->shapes[0].length; index++) {
        RETURN_BITS(index, integer_function(call, slots, index));
    }
}

// Fibers take turns, so a plain access is atomic. The name is `atomic.SPACE.OPERATION...`.
static void atomic(const Intrinsic *call, Slot *slots) {
    char stem[16];
    if (sscanf(call->name, "atomic.%*[^.].%15[^.]", stem) != 1) unsupported(call->name);
    // The word has the type of the result, or without one that of the value.
    Shape shape = call->shapes[call->shapes[0].kind == 'v' ? 2 : 0];
    uint64_t old = get(shape, POINTER(1), 0);
    if (IS("cmpxchg")) {
        if (old == get(shape, POINTER(2), 0)) put(shape, POINTER(1), 0, BITS(3, 0));
        put(shape, POINTER(2), 0, old);
    } else if (IS("store") || IS("xchg")) {
        put(shape, POINTER(1), 0, BITS(2, 0));
    } else if (!IS("load")) {
        put(shape, POINTER(1), 0, combine(stem, shape, call->is_signed, old, BITS(2, 0)));
    }
    RETURN_BITS(0, old);
}
