# Stand-ins for what macOS and FreeBSD do differently, which tests/system/system.bats uses.
$(BUILD)/tests/failing-engine: WRAPPED += execv ioctl

MACOS_STAND_INS = $(patsubst %,$(BUILD)/tests/system/%,full_sync macos_poll)
test-programs: $(MACOS_STAND_INS)
$(MACOS_STAND_INS): %: %.o
	$(LINK) $^ $(LIBS) -o $@
