# Stand-ins for what macOS and FreeBSD do differently, which tests/system.bats uses.
$(BUILD)/tests/faulty-engine: WRAPPED += execv ioctl

test-programs: $(BUILD)/tests/faults/full_sync
$(BUILD)/tests/faults/full_sync: $(BUILD)/tests/faults/full_sync.o
	$(LINK) $< -o $@
