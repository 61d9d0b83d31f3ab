/* EMBED(name, path) builds a file into the program, as the array `const uint8_t name[]`.
 *
 * It uses the assembler's .incbin directive, because the same bytes written as a C array would take
 * seconds to compile. Each object file format names its read-only section differently. */
#ifndef SYSTEM_EMBED_H
#define SYSTEM_EMBED_H

#include <stdint.h>

#if defined __APPLE__
#define EMBED_SECTION ".const\n"
#elif defined _WIN32
#define EMBED_SECTION ".section .rdata,\"dr\"\n"
#elif defined __wasm__
#define EMBED_SECTION ".section .rodata.embedded,\"\",@\n"
#else
#define EMBED_SECTION ".section .rodata\n"
#endif

#ifdef __wasm__
#define EMBED_END(name) ".size " name ", . - " name "\n"
#else
#define EMBED_END(name) ".text\n"
#endif

#define EMBED(name, path)                                                                          \
    extern const uint8_t name[] __asm__(#name);                                                    \
    __asm__(EMBED_SECTION ".globl " #name "\n" #name ":\n.incbin \"" path "\"\n" EMBED_END(#name))

#endif
