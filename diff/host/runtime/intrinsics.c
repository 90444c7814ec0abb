// Finds each `air.*` function by its name, apart from the reader's own table, and runs the simplest.

// The globals of the function constants that the launch gives, and then null.
static const void *const *given_constants;

void host_give_constants(const void *const *list) { given_constants = list; }

static void other(const Intrinsic *it, Slot *slots) {
    const char *stem = it->stem;
    if (IS("wg") || IS("simdgroup") || IS("wait_simdgroup_events")) {
        at_barrier = IS("wg");
        yield();
    } else if (IS("all") || IS("any")) {
        unsigned set = 0;
        for (unsigned index = 0; index < it->shapes[1].length; index++) set += BITS(1, index);
        RETURN_BITS(0, IS("all") ? set == it->shapes[1].length : set > 0);
    } else if (IS("load")) {
        memcpy(slots, POINTER(1), element_size(it->shapes[0]) * it->shapes[0].length);
    } else if (IS("store")) {
        memcpy(POINTER(2), &slots[1], element_size(it->shapes[1]) * it->shapes[1].length);
    } else if (IS("normalize_function_constant_predicate")) {
        RETURN_BITS(0, BITS(1, 0) != 0);
    } else if (IS("is_function_constant_defined")) {
        const void *const *given = given_constants;
        while (*given && *given != POINTER(1)) given++;
        RETURN_BITS(0, *given != NULL);
    } else if (after(stem, "is_null_")) {
        // No texture is ever bound.
        RETURN_BITS(0, true);
    } else if (after(stem, "get_") && !after(stem, "get_null_") && it->operands == 0) {
        for (unsigned axis = 0; axis < it->shapes[0].length && axis < 3; axis++) {
            RETURN_BITS(axis, builtin(after(stem, "get_"), axis));
        }
    } else if (!after(stem, "get_null_") && !after(it->name, "atomic.fence")) {
        if (it->operands == 0 || it->shapes[1].kind == 'p') unsupported(it->name);
        (is_real(it->shapes[1]) ? float_intrinsic : integer_intrinsic)(it, slots);
    }
}

// `signature` is the name, and then `KIND BITS LENGTH` for the result and for each operand.
static Intrinsic *parse(const char *signature) {
    Intrinsic *it = calloc(1, sizeof *it);
    const char *name = after(signature, "air.");
    if (!it || !name) unsupported(signature);
    it->name = strndup(name, strcspn(name, " "));
    it->stem = strndup(name, strcspn(name, " ."));
    it->is_signed = strstr(it->name, ".s.");
    const char *rest = name + strlen(it->name), *stem = it->stem;
    unsigned count = 0;
    for (int length; *rest; rest += length, count++) {
        if (count > MAX_OPERANDS) unsupported(it->name);
        Shape *shape = &it->shapes[count];
        if (sscanf(rest, " %c %u %u%n", &shape->kind, &shape->bits, &shape->length, &length) != 3) abort();
    }
    it->operands = count - 1;
    it->run = after(stem, "simd_") || after(stem, "quad_")  ? simd
              : after(stem, "simdgroup_matrix_8x8_")        ? matrix
              : after(stem, "simdgroup_async_copy_")        ? async_copy
              : IS("is_uniform")                            ? is_uniform
              : after(name, "unpack.unorm.rg11b10f")        ? unpack_rg11b10
              : after(name, "unpack.unorm.rgb9e5")          ? unpack_rgb9e5
              : IS("convert")                               ? convert
              : IS("pack") || IS("unpack")                  ? packing
              : IS("atomic") && !after(name, "atomic.fence") ? atomic
                                                            : other;
    return it;
}

// The body of every `air.*` function calls this, with a `cache` of its own.
void host_call(const char *signature, Intrinsic **cache, Slot *slots) {
    if (!*cache) *cache = parse(signature);
    memset(slots, 0, sizeof *slots);
    (*cache)->run(*cache, slots);
}
