/* What Csmith's programs expect of their header, without the C library. */
typedef s8 int8_t;
typedef s16 int16_t;
typedef s32 int32_t;
typedef s64 int64_t;
typedef u8 uint8_t;
typedef u16 uint16_t;
typedef u32 uint32_t;
typedef u64 uint64_t;

/* Arithmetic without undefined cases: sums wrap, shifts are masked, and a bad division gives its dividend. */
#define SHIFTS(T, U, name, Count)                                                                        \
    static inline T safe_lshift_func_##name(T a, Count b) { return 1u * (U)a << (b & (8 * sizeof a - 1)); } \
    static inline T safe_rshift_func_##name(T a, Count b) { return a >> (b & (8 * sizeof a - 1)); }
#define SAFE(T, U, sign)                                                                                 \
    static inline T safe_unary_minus_func_##T##_##sign(T a) { return -(U)a; }                            \
    static inline T safe_add_func_##T##_##sign##_##sign(T a, T b) { return (U)a + (U)b; }                \
    static inline T safe_sub_func_##T##_##sign##_##sign(T a, T b) { return (U)a - (U)b; }                \
    static inline T safe_mul_func_##T##_##sign##_##sign(T a, T b) { return 1u * (U)a * (U)b; }           \
    static inline T safe_div_func_##T##_##sign##_##sign(T a, T b) { return b && b != (T)-1 ? a / b : a; } \
    static inline T safe_mod_func_##T##_##sign##_##sign(T a, T b) { return b && b != (T)-1 ? a % b : a; } \
    SHIFTS(T, U, T##_##sign##_s, s32)                                                                    \
    SHIFTS(T, U, T##_##sign##_u, u32)
SAFE(int8_t, u8, s)
SAFE(int16_t, u16, s)
SAFE(int32_t, u32, s)
SAFE(int64_t, u64, s)
SAFE(uint8_t, u8, u)
SAFE(uint16_t, u16, u)
SAFE(uint32_t, u32, u)
SAFE(uint64_t, u64, u)

/* `main` becomes the kernel. It folds the globals into the words of `seen` in turn. */
#define main(...) ENTRY(u64 device *seen, u32 id)
#define platform_main_begin() u32 next = 0
#define crc32_gentab()
#define transparent_crc(value, name, print) (seen[next % WORDS] = seen[next % WORDS] * 31 + (u64)(value), next++)
#define platform_main_end(checksum, print)
