# Stand-ins for what macOS and FreeBSD do differently, which tests/system.bats uses.
$(BUILD)/tests/faulty-engine: WRAPPED += execv ioctl

test-programs: $(BUILD)/tests/faults/full_sync
$(BUILD)/tests/faults/full_sync: $(BUILD)/tests/faults/full_sync.o
	$(LINK) $< -o $@

# zig's runtime cannot tell what the processor supports, so its builds use the 128-bit kernel.
ifneq ($(findstring zig,$(CC)),)
BASE_FLAGS += '-D__builtin_cpu_supports(feature)=0'
endif
