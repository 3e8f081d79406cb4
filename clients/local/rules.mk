# The runtime that runs the rules in JavaScript, and the site that is built on it. Neither is committed.
LOCAL := clients/local
LOCAL_INSTALLED := $(LOCAL)/node_modules/.installed
RUNTIME := build/runtime

.PHONY: runtime site lint-runtime

ifneq ($(CI)$(shell command -v npm),)
lint: lint-runtime
endif

# clients/typescript/rules.mk and clients/web/rules.mk are read after this file, so their stamps are spelled out.
runtime: $(LOCAL_INSTALLED) clients/typescript/node_modules/.installed | $(BIN)/python  ## Writes build/runtime/
	rm -rf $(RUNTIME)
	node $(LOCAL)/build.mjs $(BIN)/python $(RUNTIME)

site: runtime clients/web/node_modules/.installed  ## Writes site/, a page that plays and verifies with no server
	rm -rf site
	node clients/web/build.mjs site/index.html src/site.tsx
	cp -R $(RUNTIME) site/runtime

lint-runtime: $(LOCAL_INSTALLED) clients/typescript/node_modules/.installed
	npm run --silent --prefix $(LOCAL) lint

$(LOCAL_INSTALLED): $(LOCAL)/package.json
	cd $(LOCAL) && npm install --silent
	@touch $@
