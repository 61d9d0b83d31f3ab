# make windows    cross-builds .build/windows/2048-engine.exe with MinGW-w64
# make wine       tests that under Wine
# A plain `make` with a compiler for Windows, as in MSYS2, builds the same as ./engine.exe.

WINDOWS_CC = x86_64-w64-mingw32-gcc

ifeq ($(OS),Windows_NT)
ifneq ($(filter %-mingw32 %-windows-gnu,$(shell $(CC) -dumpmachine)),)
SYSTEM = windows
ENGINE = engine.exe
endif
endif

ifeq ($(SYSTEM),windows)
THREADS =
# MinGW's printf knows C99's formats; Windows' own does not.
BASE_FLAGS += -D__USE_MINGW_ANSI_STDIO=1
LINK += -municode -static -Wl,--stack,8388608
LIBS += -lntdll -ladvapi32
# Windows aligns the stack to 16 bytes, but gcc saves AVX registers there with instructions that
# need 32 or 64. This option makes the assembler use the unaligned forms, which do not crash.
ifeq ($(findstring clang,$(shell $(CC) --version)),)
BASE_FLAGS += -Wa,-muse-unaligned-vector-move
endif

$(BUILD)/tests/%.exe: $(BUILD)/tests/%.o $(LIBRARY)
	$(LINK) $^ $(LIBS) -o $@
endif

WINDOWS_MAKE = $(MAKE) SYSTEM=windows CC=$(WINDOWS_CC) BUILD=$(BUILD)/windows \
	ENGINE=$(BUILD)/windows/2048-engine.exe

.PHONY: windows wine

windows:
	+$(WINDOWS_MAKE)

wine: $(ENGINE) windows $(BUILD)/tests/support/first_move
	+$(WINDOWS_MAKE) $(addprefix $(BUILD)/windows/tests/support/,system_check.exe first_move.exe) \
		$(patsubst %.c,$(BUILD)/windows/%.exe,$(wildcard tests/system/windows/*.c))
	@tests/system/windows/run
