// Prints the exports of the package in the working folder as promises, which promises.py explains.
// No source file's name is among them, so files are free to move.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";

const ts = createRequire(resolve("package.json"))("typescript");
const manifest = JSON.parse(readFileSync("package.json", "utf8"));
const config = ts.parseJsonConfigFileContent(
  ts.readConfigFile("tsconfig.json", ts.sys.readFile).config,
  ts.sys,
  process.cwd(),
);
const program = ts.createProgram(config.fileNames, config.options);
const checker = program.getTypeChecker();
const found = {};

const promise = (name, ...facts) => (found[name] ??= []).push(...facts);
const isOurs = (node) => node && !/\/node_modules\/|_pb\.ts$/.test(node.getSourceFile().fileName);
const resolved = (symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);

// The compiler orders a union by when it first met each part, so the parts are sorted.
function alternatives(type) {
  const flags = ts.TypeFormatFlags.NoTruncation | ts.TypeFormatFlags.UseAliasDefinedOutsideCurrentScope;
  const parts = type.isUnion() && !(type.flags & ts.TypeFlags.EnumLiteral) ? type.types : [type];
  // A message's fields are left to buf. Spelled out here, a new field would look like a changed type.
  const spelled = (each) =>
    checker
      .typeToString(each, undefined, flags)
      .replace(/^\{ readonly \$typeName\?.*/s, "a message's fields")
      .replace(/Message<"([\w.]+)"> & \{[^{}]*\}/g, "$1");
  return parts.map(spelled).sort();
}

function signature(name, call) {
  promise(name, `returns ${alternatives(call.getReturnType()).join(" | ")}`);
  call.parameters.forEach((parameter, index) => {
    const [key, type] = [`${name} #${index + 1}`, checker.getTypeOfSymbol(parameter)];
    promise(key, ...alternatives(type).map((each) => `accepts ${each}`));
    if (!checker.isOptionalParameter(parameter.valueDeclaration)) promise(key, "required");
    const given = type.getNonNullableType();
    if (!exported.has(given.aliasSymbol ?? given.symbol)) members(key, given, true);
  });
}

// A caller builds an input, so an input may not gain a required member. Any other type may not lose one.
function members(name, type, isInput) {
  for (const member of checker.getPropertiesOfType(type)) {
    const node = member.declarations?.[0];
    if (!isOurs(node) || member.name.startsWith("#")) continue;
    if (ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier) continue;
    const [key, held] = [`${name}${isInput ? " " : "."}${member.name}`, checker.getTypeOfSymbol(member)];
    if (!(member.flags & ts.SymbolFlags.Optional)) promise(key, isInput ? "required" : "always present");
    if (member.flags & ts.SymbolFlags.Method) held.getCallSignatures().forEach((each) => signature(key, each));
    else if (isInput) promise(key, ...alternatives(held).map((each) => `accepts ${each}`));
    else promise(key, `is ${alternatives(held).join(" | ")}`);
  }
}

function describe(name, alias, isGenerated) {
  const symbol = resolved(alias);
  const isValue =
    symbol.flags & ts.SymbolFlags.Value && !alias.declarations.some(ts.isTypeOnlyImportOrExportDeclaration);
  if (isValue) promise(name, "is a value");
  if (symbol.flags & ts.SymbolFlags.Type) promise(name, "is a type");
  if (isGenerated || !isOurs(symbol.declarations[0])) return;
  if (isValue) {
    const type = checker.getTypeOfSymbol(symbol);
    const [calls, constructors] = [type.getCallSignatures(), type.getConstructSignatures()];
    calls.forEach((each) => signature(name, each));
    constructors.forEach((each) => signature(`${name}.constructor`, each));
    if (constructors.length) members(`${name}.static`, type, false);
    else if (!calls.length) promise(name, `is ${alternatives(type).join(" | ")}`);
  }
  if (symbol.flags & ts.SymbolFlags.Type) {
    const type = checker.getDeclaredTypeOfSymbol(symbol);
    if (type.isUnion()) promise(name, ...alternatives(type).map((each) => `holds ${each}`));
    else members(name, type, /(Options|Ticket|Fields)$/.test(name));
    type.getCallSignatures().forEach((each) => signature(name, each));
  }
}

const entries = Object.entries(manifest.exports).flatMap(([entry, target]) => {
  const source = target.replace("./dist", "/src").replace(/\.js$/, ".ts");
  const pattern = new RegExp(`${source.replace("*", "(.+)")}$`);
  return config.fileNames.flatMap((file) => {
    const match = pattern.exec(file);
    if (!match) return [];
    const symbols = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)));
    return [{ path: manifest.name + entry.slice(1).replace("*", match[1]), symbols, isGenerated: !!match[1] }];
  });
});
const exported = new Set(entries.flatMap(({ symbols }) => symbols.map(resolved)));
for (const { path, symbols, isGenerated } of entries) {
  for (const symbol of symbols) describe(`${path}:${symbol.name}`, symbol, isGenerated);
}
console.log(JSON.stringify(found));
