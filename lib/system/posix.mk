# Stand-ins for what macOS and FreeBSD do differently, which tests/system/system.bats uses.
$(BUILD)/tests/failing-engine: WRAPPED += execv ioctl

test-programs: $(BUILD)/tests/system/full_sync
$(BUILD)/tests/system/full_sync: $(BUILD)/tests/system/full_sync.o
	$(LINK) $^ -o $@
