// Prints the answers of Perfetto's trace processor to SQL queries. Its arguments are the folder of the processor's
// WebAssembly build, a trace, and the queries, each of which selects one text column named "row".
import fs from "node:fs";
import vm from "node:vm";
import { pathToFileURL } from "node:url";

const [folder, trace, ...queries] = process.argv.slice(2);

// The build expects to be a browser's worker.
Object.assign(globalThis, {
    self: globalThis,
    WorkerGlobalScope: class {},
    location: { href: "http://localhost/" },
    XMLHttpRequest: class {
        open() {}
        send() { this.response = fs.readFileSync(`${folder}/trace_processor.wasm`); }
    },
});
vm.runInThisContext(fs.readFileSync(`${folder}/engine_bundle.node.js`, "utf8"));
const { EngineBase } = await import(pathToFileURL(`${folder}/engine.mjs`));

const port = { postMessage: bytes => engine.onRpcResponseBytes(bytes) };
const engine = new (class extends EngineBase {
    rpcSendRequestBytes(data) { setImmediate(() => port.onmessage({ data })); }
})();
globalThis.onmessage({ data: port });

await engine.parse(fs.readFileSync(trace));
await engine.notifyEof();
const answers = [];
for (const query of queries) {
    const rows = [];
    for (const at = (await engine.query(query)).iter({ row: "str" }); at.valid(); at.next())
        rows.push(at.row);
    answers.push(rows);
}
console.log(JSON.stringify(answers));
