globalThis.results = { texts: [
"k",
"mismatch",
"cases",
"llvmpipe (LLVM 15.0.6, 256 bits)",
"calls=keep,flow=direct,memory=typed,simd=emulated",
"",
"buffer 0 at byte 0: expected bytes 05000000, got 00000000",
"buffer N at byte N: expected bytes N, got N",
"1",
], cells: "0,1,2,3,4,5,6,7,5,8" };
