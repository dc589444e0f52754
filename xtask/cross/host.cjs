// Runs a WebAssembly program, and gives it the two functions of the C library that it calls.
const fs = require("fs");
const write = (file, start, count) => fs.writeSync(file, new Uint8Array(memory.buffer, start, count));
const code = new WebAssembly.Module(fs.readFileSync(process.argv[2]));
const { main, memory } = new WebAssembly.Instance(code, { env: { write, exit: process.exit } }).exports;
process.exit(main());
