// Reads and writes the elements of operands, as bits, integers and real numbers.

static unsigned element_size(Shape shape) { return (shape.bits + 7) / 8; }

static bool is_real(Shape shape) { return strchr("fhb", shape.kind) != NULL; }

static uint64_t ones(unsigned bits) { return bits >= 64 ? UINT64_MAX : (UINT64_C(1) << bits) - 1; }

// The number that some bits stand for.
static __int128 widen(uint64_t bits, unsigned width, bool is_signed) {
    bool negative = is_signed && (bits >> (width - 1) & 1);
    return (__int128)bits - (negative ? (__int128)1 << width : 0);
}

// A scalar stands for each element.
static uint64_t get(Shape shape, const void *value, unsigned index) {
    uint64_t bits = 0;
    memcpy(&bits, (const char *)value + (shape.length == 1 ? 0 : index) * element_size(shape), element_size(shape));
    return bits & ones(shape.bits);
}

static void put(Shape shape, void *value, unsigned index, uint64_t bits) {
    bits &= ones(shape.bits);
    memcpy((char *)value + index * element_size(shape), &bits, element_size(shape));
}

static double decode_half(uint64_t bits) {
    int exponent = bits >> 10 & 31;
    int fraction = bits & 1023;
    double magnitude;
    if (exponent == 31) {
        magnitude = fraction ? NAN : INFINITY;
    } else if (exponent == 0) {
        magnitude = ldexp(fraction, -24);
    } else {
        magnitude = ldexp(1024 + fraction, exponent - 25);
    }
    return bits >> 15 ? -magnitude : magnitude;
}

// The value of a float of this kind.
static double decode(char kind, uint64_t bits) {
    if (kind == 'h') return decode_half(bits);
    // A bfloat is the upper half of a float.
    uint32_t word = kind == 'b' ? bits << 16 : bits;
    float single;
    memcpy(&single, &word, sizeof single);
    return single;
}

// The bits of the nearest float of this kind. It rounds once, and a tie goes to even.
static uint64_t encode(char kind, long double value) {
    int fraction_bits = kind == 'h' ? 10 : kind == 'b' ? 7 : 23;
    int bias = kind == 'h' ? 15 : 127;
    uint64_t infinity = (uint64_t)(2 * bias + 1) << fraction_bits;
    uint64_t sign = (uint64_t)(signbit(value) != 0) << (kind == 'f' ? 31 : 15);
    if (isnan(value)) return infinity | UINT64_C(1) << (fraction_bits - 1);
    if (isinf(value)) return sign | infinity;

    // A subnormal number has the exponent of the least normal one.
    int least_exponent = 1 - bias;
    int exponent = value == 0 || ilogbl(value) < least_exponent ? least_exponent : ilogbl(value);
    uint64_t significand = (uint64_t)rintl(ldexpl(fabsl(value), fraction_bits - exponent));
    // The significand's leading one adds one to the exponent field, and so does a carry from its rounding.
    uint64_t bits = ((uint64_t)(exponent + bias - 1) << fraction_bits) + significand;
    return sign | (bits < infinity ? bits : infinity);
}

static double rounded(char kind, long double value) { return decode(kind, encode(kind, value)); }

// LLVM calls this to round to `bfloat`, and older system libraries lack it.
__bf16 __truncsfbf2(float value) {
    uint16_t bits = encode('b', value);
    __bf16 result;
    memcpy(&result, &bits, sizeof result);
    return result;
}

// These read one element of an operand, or write one of the result. Operands count from 1, and one that is absent is 0.
// They take `call` and `slots` from the function that they stand in.
#define BITS(operand, index) ((operand) <= call->operands ? get(call->shapes[operand], &slots[operand], index) : 0)
#define INTEGER(operand, index) \
    ((operand) <= call->operands ? widen(BITS(operand, index), call->shapes[operand].bits, call->is_signed) : 0)
#define REAL(operand, index) \
    ((operand) <= call->operands ? decode(call->shapes[operand].kind, BITS(operand, index)) : 0)
#define POINTER(operand) ((char *)(uintptr_t)BITS(operand, 0))
#define RETURN_BITS(index, bits) put(call->shapes[0], &slots[0], index, bits)
#define RETURN_REAL(index, value) RETURN_BITS(index, encode(call->shapes[0].kind, value))
