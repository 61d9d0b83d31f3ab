/* How the WebAssembly build declares a function that its host, clients/js/engine.mjs, provides. */
#ifndef SYSTEM_WEB_H
#define SYSTEM_WEB_H

/* Only a compiler for WebAssembly knows the attribute; the linters read this file too. */
#ifdef __wasm__
#define FROM_HOST(name) __attribute__((import_name(name)))
#else
#define FROM_HOST(name)
#endif

#endif
