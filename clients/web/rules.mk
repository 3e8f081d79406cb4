# The web page. Its built file is committed, so only someone who changes the page or the API needs npm.
WEB := clients/web
WEB_PAGE := server/gnome_server/page/index.html
WEB_INSTALLED := $(WEB)/node_modules/.installed

.PHONY: page check-generated-page lint-page

ifneq ($(CI)$(shell command -v npm),)
generate: page
check-generated: check-generated-page
lint: lint-page
endif

page: $(WEB_INSTALLED) generate-typescript  ## Builds the web page
	node $(WEB)/build.mjs $(WEB_PAGE)

check-generated-page: $(WEB_INSTALLED) $(TS_INSTALLED)
	@fresh=$$(mktemp) && trap 'rm "$$fresh"' EXIT && node $(WEB)/build.mjs "$$fresh" && \
	  { cmp -s "$$fresh" $(WEB_PAGE) || { echo '$(WEB_PAGE) is out of date; run `make generate`.' >&2; false; }; }

lint-page: $(WEB_INSTALLED) $(TS_INSTALLED)
	npm run --silent --prefix $(WEB) lint

$(WEB_INSTALLED): $(WEB)/package.json
	cd $(WEB) && npm install --silent
	@touch $@
