# Test programs that imitate the quirks of macOS and FreeBSD, so that tests/system/system.bats can
# check the code for those systems on Linux.
$(BUILD)/tests/failing-engine: WRAPPED += execv ioctl

MACOS_STAND_INS = $(patsubst %,$(BUILD)/tests/system/%,full_sync macos_poll)
test-programs: $(MACOS_STAND_INS)
$(MACOS_STAND_INS): %: %.o
	$(LINK) $^ $(LIBS) -o $@
