# make wheel      builds the Python package, with the engine inside, as .build/2048_engine-*.whl
# make wheel-test installs it in each way that docs/python.md gives, away from the checkout

# With a Python that can build wheels already, pip has nothing to download. PYTHON picks one.
READY_PYTHON = $(firstword $(foreach python,$(or $(PYTHON),python3 /usr/bin/python3),$(shell \
	$(python) -c 'import setuptools; setuptools.Distribution().get_command_class("bdist_wheel")' \
	2>/dev/null && echo $(python))))

.PHONY: wheel wheel-test

# The make that setup.py starts cannot share our jobs through pip, so it gets its own.
wheel: $(ENGINE)
	rm -rf clients/python/build $(BUILD)/2048_engine-*.whl
	MAKEFLAGS= MAKELEVEL= $(or $(READY_PYTHON),$(PYTHON),python3) -m pip wheel --quiet --no-deps \
		$(if $(READY_PYTHON),--no-build-isolation) --wheel-dir $(BUILD) ./clients/python

wheel-test: wheel
	@bats tests/clients/packaging/wheel.bats
