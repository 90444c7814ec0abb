// Metal's float functions, conversions and packing, computed by the C library in double precision.

// The sine of `turns` times pi, exact at the multiples of a half.
static double sine_pi(double turns) {
    double near = remainder(turns, 2);
    if (fabs(near) > 0.5) near = copysign(1, near) - near;
    return near == 0 ? copysign(0, turns) : sin(M_PI * near);
}

static double cosine_pi(double turns) { return sine_pi(0.5 - fabs(remainder(turns, 2))); }

static double next_after(char kind, double from, double to) {
    if (isnan(from) || isnan(to)) return NAN;
    if (from == to) return to;
    if (from == 0) return copysign(decode(kind, 1), to);
    return decode(kind, encode(kind, from) + ((from < to) == (from > 0) ? 1 : -1));
}

static double power_of_positive(double x, double y) {
    bool undefined = x < 0 || isnan(x) || isnan(y) || (y == 0 && (x == 0 || isinf(x))) || (x == 1 && isinf(y));
    return undefined ? NAN : pow(fabs(x), y);
}

static long double real_function(const char *stem, char kind, double x, double y, double z) {
    static const struct {
        const char *stem;
        double (*function)(double);
    } plain[] = {
        {"fabs", fabs},   {"floor", floor},   {"ceil", ceil},       {"trunc", trunc}, {"rint", rint},
        {"round", round}, {"sqrt", sqrt},     {"exp", exp},         {"exp2", exp2},   {"log", log},
        {"log2", log2},   {"log10", log10},   {"sin", sin},         {"cos", cos},     {"tan", tan},
        {"sincos", sin},  {"sinpi", sine_pi}, {"cospi", cosine_pi}, {"asin", asin},   {"acos", acos},
        {"atan", atan},   {"sinh", sinh},     {"cosh", cosh},       {"tanh", tanh},   {"asinh", asinh},
        {"acosh", acosh}, {"atanh", atanh},
    };
    if (IS("fma")) return kind == 'f' ? fmaf(x, y, z) : (long double)x * y + z;
    if (IS("fmin")) return fmin(x, y);
    if (IS("fmax")) return fmax(x, y);
    for (size_t index = 0; index < sizeof plain / sizeof *plain; index++) {
        if (IS(plain[index].stem)) return plain[index].function(x);
    }
    if (IS("copysign")) return copysign(x, y);
    if (IS("sign")) return isnan(x) ? 0 : x == 0 ? x : copysign(1, x);
    if (IS("fmin3")) return fmin(fmin(x, y), z);
    if (IS("fmax3")) return fmax(fmax(x, y), z);
    if (IS("fmedian3")) return fmax(fmin(x, y), fmin(fmax(x, y), z));
    if (IS("clamp")) return fmin(fmax(x, y), z);
    if (IS("saturate")) return fmin(fmax(x, 0), 1);
    if (IS("fdim")) return fdim(x, y);
    if (IS("mix")) return x + rounded(kind, rounded(kind, y - x) * z);
    if (IS("fract")) return isnan(x) || isinf(x) ? NAN : fmin(x - floor(x), next_after(kind, 1, 0));
    if (IS("modf")) return modf(x, &y);
    if (IS("divide")) return x / y;
    if (IS("fmod")) return fmod(x, y);
    if (IS("rsqrt")) return 1 / sqrt(x);
    if (IS("nextafter")) return next_after(kind, x, y);
    if (IS("exp10")) return pow(10, x);
    if (IS("pow")) return pow(x, y);
    if (IS("powr")) return power_of_positive(x, y);
    if (IS("tanpi")) return sine_pi(x) / cosine_pi(x);
    if (IS("atan2")) return atan2(x, y);
    unsupported(stem);
}

static void float_intrinsic(const Intrinsic *it, Slot *slots) {
    const char *stem = after(it->stem, "fast_") ? after(it->stem, "fast_") : it->stem;
    Shape shape = it->shapes[1];
    double dot = -0.0;
    for (unsigned index = 0; index < shape.length; index++) {
        double x = REAL(1, index);
        int exponent = 0;
        if (IS("dot")) {
            RETURN_REAL(0, dot += x * REAL(2, index));
        } else if (IS("ldexp")) {
            RETURN_REAL(index, ldexp(x, (int32_t)BITS(2, index)));
        } else if (IS("ilogb")) {
            RETURN_BITS(index, ilogb(x));
        } else if (IS("frexp")) {
            RETURN_REAL(index, frexp(x, &exponent));
            put((Shape){'i', 32, shape.length}, POINTER(2), index, exponent);
        } else {
            RETURN_REAL(index, real_function(stem, shape.kind, x, REAL(2, index), REAL(3, index)));
            if (IS("sincos") || IS("modf")) put(shape, POINTER(2), index, encode(shape.kind, IS("modf") ? trunc(x) : cos(x)));
        }
    }
}

// The name is `convert.TO-KIND.TO-TYPE.FROM-KIND.FROM-TYPE`.
static void convert(const Intrinsic *it, Slot *slots) {
    char to_kind, from_kind;
    if (sscanf(it->name, "convert.%c.%*[^.].%c", &to_kind, &from_kind) != 2) unsupported(it->name);
    unsigned bits = it->shapes[0].bits;
    for (unsigned index = 0; index < it->shapes[0].length; index++) {
        __int128 whole = widen(BITS(1, index), it->shapes[1].bits, from_kind == 's');
        long double real = from_kind == 'f' ? REAL(1, index) : from_kind == 's' ? (long double)(int64_t)whole : (uint64_t)whole;
        if (to_kind == 'f') {
            RETURN_REAL(index, real);
        } else if (bits == 1) {
            RETURN_BITS(index, real != 0);
        } else if (from_kind != 'f') {
            RETURN_BITS(index, whole);
        } else if (isnan(real) || (to_kind == 's' && bits == 64 && isinf(real))) {
            RETURN_BITS(index, 0);
        } else if (to_kind == 's') {
            long double limit = ldexpl(1, bits - 1);
            RETURN_BITS(index, real >= limit ? ones(bits - 1) : (uint64_t)(int64_t)fmaxl(real, -limit));
        } else {
            RETURN_BITS(index, real >= ldexpl(1, bits) ? ones(bits) : (uint64_t)fmaxl(real, 0));
        }
    }
}

static void packing(const Intrinsic *it, Slot *slots) {
    bool packs = is_real(it->shapes[1]), is_signed = strstr(it->name, "snorm"), srgb = strstr(it->name, "srgb");
    unsigned length = it->shapes[packs].length, shift = 0;
    uint64_t packed = 0;
    for (unsigned index = 0; index < length; index++) {
        unsigned bits = strstr(it->name, "10a2") ? (index < 3 ? 10 : 2) : length == 3 ? 5 + index % 2 : 32 / length;
        double scale = ones(bits - is_signed);
        if (packs) {
            double x = isnan(REAL(1, index)) ? 0 : fmin(fmax(REAL(1, index), -is_signed), 1);
            if (srgb && index < 3) x = x <= 0.0031308 ? 12.92 * x : 1.055 * pow(x, 1 / 2.4) - 0.055;
            packed |= ((int64_t)rint(x * scale) & ones(bits)) << shift;
            RETURN_BITS(0, packed);
        } else {
            double x = fmax((int64_t)widen(BITS(1, 0) >> shift & ones(bits), bits, is_signed) / scale, -1);
            if (srgb && index < 3) x = x <= 0.04045 ? x / 12.92 : pow((x + 0.055) / 1.055, 2.4);
            RETURN_REAL(index, x);
        }
        shift += bits;
    }
}

// Two floats of 11 bits and one of 10, without signs. Each has five bits of exponent with a bias of 15.
static void unpack_rg11b10(const Intrinsic *it, Slot *slots) {
    for (unsigned index = 0; index < 3; index++) {
        int fraction_bits = index < 2 ? 6 : 5;
        uint64_t field = BITS(1, 0) >> 11 * index;
        int exponent = field >> fraction_bits & 31;
        double fraction = ldexp(field & ones(fraction_bits), -fraction_bits);
        if (exponent == 31) {
            RETURN_REAL(index, fraction == 0 ? INFINITY : NAN);
        } else if (exponent == 0) {
            RETURN_REAL(index, ldexp(fraction, -14));
        } else {
            RETURN_REAL(index, ldexp(1 + fraction, exponent - 15));
        }
    }
}

// Three fractions of nine bits, and above them the exponent that they share, with a bias of 15.
static void unpack_rgb9e5(const Intrinsic *it, Slot *slots) {
    int exponent = BITS(1, 0) >> 27;
    for (unsigned index = 0; index < 3; index++) {
        double fraction = (BITS(1, 0) >> 9 * index & 511) / 512.0;
        RETURN_REAL(index, ldexp(fraction, exponent - 15));
    }
}
