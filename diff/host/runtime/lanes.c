// What the lanes of a simdgroup do together: shuffles, reductions, votes, matrices and async copies.

// The operands of a lane among the `width` around this thread, or null if it takes no part.
static const Slot *lane_slots(unsigned width, unsigned lane) {
    unsigned thread = current - current % width + lane;
    return lane < width && thread < thread_count && threads[thread].active ? threads[thread].slots : NULL;
}

static uint64_t ballot(const Intrinsic *it, unsigned width, bool everyone) {
    uint64_t mask = 0;
    for (unsigned lane = 0; lane < width; lane++) {
        const Slot *slots = lane_slots(width, lane);
        if (slots && (everyone || BITS(1, 0))) mask |= UINT64_C(1) << lane;
    }
    return mask;
}

static void shuffle(const Intrinsic *it, Slot *slots, const char *stem, unsigned width) {
    unsigned self = current % width, amount = BITS(2, 0), operand = 1, lane;
    if (IS("shuffle") || IS("broadcast")) {
        lane = amount;
    } else if (IS("broadcast_first")) {
        lane = __builtin_ctzll(ballot(it, width, true));
    } else if (IS("shuffle_xor")) {
        lane = self ^ amount;
    } else if (IS("shuffle_up")) {
        lane = amount <= self ? self - amount : self;
    } else if (IS("shuffle_down")) {
        lane = self + amount < width ? self + amount : self;
    } else if (IS("shuffle_rotate_up") || IS("shuffle_rotate_down")) {
        lane = (IS("shuffle_rotate_up") ? self - amount : self + amount) % width;
    } else if (IS("shuffle_and_fill_up") || IS("shuffle_and_fill_down")) {
        int modulo = BITS(4, 0) ? BITS(4, 0) : width, delta = BITS(3, 0);
        int place = (int)self % modulo + (IS("shuffle_and_fill_up") ? -delta : delta);
        operand = place < 0 || place >= modulo ? 2 : 1;
        lane = self - self % modulo + (place + modulo) % modulo;
    } else {
        unsupported(it->name);
    }
    if (lane_slots(width, lane)) slots[0] = lane_slots(width, lane)[operand];
}

// Combines the active lanes below `end`.
static void reduce(const Intrinsic *it, Slot *slots, const char *stem, unsigned width, unsigned end) {
    Shape shape = it->shapes[0];
    for (unsigned index = 0; index < shape.length; index++) {
        uint64_t total = is_real(shape) ? encode(shape.kind, IS("product") ? 1.0 : -0.0) : IS("product");
        for (unsigned lane = 0, seen = 0; lane < end; lane++) {
            if (!lane_slots(width, lane)) continue;
            uint64_t bits = get(shape, &lane_slots(width, lane)[1], index);
            total = seen++ ? combine(stem, shape, it->is_signed, total, bits) : bits;
        }
        RETURN_BITS(index, total);
    }
}

static void simd(const Intrinsic *it, Slot *slots) {
    const char *stem = it->stem + strlen("simd_");
    unsigned width = after(it->stem, "quad_") ? 4 : simd_width, self = current % width;
    if (IS("vote_all") || IS("vote_any")) {
        uint64_t mask = BITS(1, 0) & ones(width);
        RETURN_BITS(0, IS("vote_all") ? mask == ones(width) : mask != 0);
        return;
    }
    threads[current].slots = slots;
    yield();
    if (after(stem, "shuffle") || after(stem, "broadcast")) {
        shuffle(it, slots, stem, width);
    } else if (IS("ballot") || IS("active_threads_mask")) {
        RETURN_BITS(0, ballot(it, width, !IS("ballot")));
    } else if (IS("all") || IS("any")) {
        RETURN_BITS(0, IS("all") ? ballot(it, width, false) == ballot(it, width, true) : ballot(it, width, false) != 0);
    } else if (IS("is_first")) {
        RETURN_BITS(0, (ballot(it, width, true) & ones(self)) == 0);
    } else if (after(stem, "prefix_inclusive_")) {
        reduce(it, slots, after(stem, "prefix_inclusive_"), width, self + 1);
    } else if (after(stem, "prefix_exclusive_")) {
        reduce(it, slots, after(stem, "prefix_exclusive_"), width, self);
    } else {
        reduce(it, slots, stem, width, width);
    }
    yield();
}

static void is_uniform(const Intrinsic *it, Slot *slots) {
    threads[current].slots = slots;
    yield();
    bool all_equal = true;
    for (unsigned lane = 0; lane < simd_width; lane++) {
        const Slot *other = lane_slots(simd_width, lane);
        for (unsigned index = 0; other && index < it->shapes[1].length; index++) {
            if (get(it->shapes[1], &other[1], index) != BITS(1, index)) all_equal = false;
        }
    }
    RETURN_BITS(0, all_equal);
    yield();
}

// A cell of a matrix operand, from the lane that holds it.
static double cell(const Intrinsic *it, unsigned operand, unsigned row, unsigned column) {
    const Slot *slots = lane_slots(32, (column >> 1 & 1) | (row & 3) << 1 | (column >> 2) << 3 | (row >> 2) << 4);
    return slots ? REAL(operand, column & 1) : NAN;
}

// Where a load or store finds a cell. Its last four operands are the pointer and the addressing.
static char *cell_address(const Intrinsic *it, const Slot *slots, Shape matrix, uint64_t row, uint64_t column) {
    unsigned last = it->operands;
    uint64_t index;
    if (it->shapes[last].length == 2) {
        index = (row + BITS(last, 1)) * BITS(last - 1, 1) + (column + BITS(last, 0)) * BITS(last - 1, 0);
    } else {
        bool transposed = BITS(last, 0);
        index = ((transposed ? column : row) + BITS(last - 1, 1)) * BITS(last - 2, 0);
        index += (transposed ? row : column) + BITS(last - 1, 0);
    }
    return POINTER(last - 3) + index * element_size(matrix);
}

static void matrix(const Intrinsic *it, Slot *slots) {
    const char *stem = after(it->stem, "simdgroup_matrix_8x8_");
    unsigned lane = current % 32, row = (lane >> 1 & 3) + 4 * (lane >> 4);
    bool exchanges = !after(stem, "init_");
    threads[current].slots = slots;
    if (exchanges) yield();
    for (unsigned index = 0; index < 2; index++) {
        unsigned column = 2 * (lane & 1) + 4 * (lane >> 3 & 1) + index;
        if (IS("init_filled") || IS("init_diag")) {
            RETURN_BITS(index, IS("init_filled") || row == column ? BITS(1, 0) : 0);
        } else if (IS("load")) {
            RETURN_BITS(index, get(it->shapes[0], cell_address(it, slots, it->shapes[0], row, column), 0));
        } else if (IS("store")) {
            put(it->shapes[1], cell_address(it, slots, it->shapes[1], row, column), 0, BITS(1, index));
        } else if (IS("multiply") || IS("multiply_accumulate")) {
            double sum = REAL(3, index);
            for (unsigned k = 0; k < 8; k++) sum += cell(it, 1, row, k) * cell(it, 2, k, column);
            RETURN_REAL(index, sum);
        } else {
            unsupported(it->name);
        }
    }
    if (exchanges) yield();
}

// Every lane makes the whole copy, so nothing is left to wait for.
static void async_copy(const Intrinsic *it, Slot *slots) {
    int64_t size = BITS(1, 0);
    yield();
    if (it->operands == 5) {
        memcpy(POINTER(3), POINTER(4), size * BITS(5, 0));
    } else {
        for (int64_t y = 0; y < (int64_t)BITS(6, 1); y++) {
            for (int64_t x = 0; x < (int64_t)BITS(6, 0); x++) {
                int64_t wanted[2] = {x + BITS(11, 0), y + BITS(11, 1)}, found[2];
                for (unsigned axis = 0; axis < 2; axis++) found[axis] = least(greatest(wanted[axis], 0), (int64_t)BITS(10, axis) - 1);
                char *target = POINTER(3) + size * (y * BITS(4, 0) + x * BITS(5, 0));
                if (found[0] >= 0 && found[1] >= 0 && (BITS(12, 0) || memcmp(wanted, found, sizeof found) == 0)) {
                    memcpy(target, POINTER(7) + size * (found[1] * BITS(8, 0) + found[0] * BITS(9, 0)), size);
                } else {
                    memset(target, 0, size);
                }
            }
        }
    }
    yield();
}
