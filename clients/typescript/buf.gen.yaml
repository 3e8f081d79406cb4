# Run from the repository's root, by `make generate`.
version: v2
clean: true
plugins:
  - local: clients/typescript/node_modules/.bin/protoc-gen-es
    out: gen
    opt: [target=ts, import_extension=js]
