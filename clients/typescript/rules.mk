# The TypeScript package. Without npm these steps are left out with a note, except in CI.
TS := clients/typescript
TS_INSTALLED := $(TS)/node_modules/.installed
TS_GENERATE := $(BIN)/buf generate --template $(TS)/buf.gen.yaml --output

.PHONY: typescript generate-typescript check-generated-typescript lint-typescript no-npm

ifneq ($(CI)$(shell command -v npm),)
generate: generate-typescript
check-generated: check-generated-typescript
lint: lint-typescript
else
generate check-generated: no-npm
endif

no-npm:
	@echo "npm is not on the PATH, so $(TS) is left out." >&2

typescript: $(TS_INSTALLED)  ## Compiles the package into dist/
	npm run --silent --prefix $(TS) build

generate-typescript: $(TS_INSTALLED) .venv/installed-dev
	$(TS_GENERATE) $(TS)/src

check-generated-typescript: $(TS_INSTALLED) .venv/installed-dev
	@fresh=$$(mktemp -d) && trap 'rm -r "$$fresh"' EXIT && $(TS_GENERATE) "$$fresh" && \
	  { diff -rq "$$fresh/gen" $(TS)/src/gen || { echo 'Out of date; run `make generate`.' >&2; false; }; }

lint-typescript: $(TS_INSTALLED)
	npm run --silent --prefix $(TS) lint

$(TS_INSTALLED): $(TS)/package.json
	cd $(TS) && npm install --silent
	@touch $@
