# The names of the kernels that run here.
kernels() {
    local kernel
    for kernel in avx512 avx2 sse2 neon; do
        if ENGINE_KERNEL=$kernel "$ENGINE" </dev/null 2>/dev/null; then echo $kernel; fi
    done
    echo portable
}
