# The names of the kernels that run here, which the engine lists when asked for another.
kernels() { ENGINE_KERNEL=none "$ENGINE" 2>&1 </dev/null | sed 's/.*://'; }
