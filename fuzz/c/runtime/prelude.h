/* What every program starts with. With NATIVE defined it is an ordinary program, and otherwise a kernel. */
#ifdef NATIVE
#define SPACE(number)
#define UNINITIALISED
#else
#define SPACE(number) __attribute__((address_space(number)))
#define UNINITIALISED __attribute__((loader_uninitialized))
#endif
#define device SPACE(1)
#define constant SPACE(2)
#define threadgroup SPACE(3)

#ifdef __cplusplus
#define EXTERN extern "C"
#else
#define EXTERN
#endif

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long u64;
typedef signed char s8;
typedef short s16;
typedef int s32;
typedef long s64;
/* AIR aligns no integer to more than 8 bytes. Saying so makes clang lay structs out in a way that both agree on. */
typedef unsigned __int128 u128 __attribute__((aligned(8)));
typedef __int128 s128 __attribute__((aligned(8)));
