/** A module whose one function gives `i8x16.relaxed_swizzle` of its parameter by itself. */
const PROBE = Uint8Array.from(
  [
    [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
    [1, 6, 1, 0x60, 1, 0x7b, 1, 0x7b],
    [3, 2, 1, 0],
    [10, 11, 1, 9, 0, 0x20, 0, 0x20, 0, 0xfd, 0x80, 2, 0x0b],
  ].flat(),
);

/** Whether this engine has WebAssembly's relaxed SIMD. Safari does not. */
export const hasRelaxedSimd = (): boolean => WebAssembly.validate(PROBE);
