// Prints what Chrome DevTools' trace engine makes of a trace: self times in microseconds, and flows.
import fs from "node:fs";
import { pathToFileURL } from "node:url";

globalThis.DOMRect = class {};
const Trace = await import(pathToFileURL(`${process.argv[2]}/models/trace/trace.js`));
const model = Trace.TraceModel.Model.createWithAllHandlers(
    { ...Trace.Types.Configuration.defaults(), showAllEvents: true });
await model.parse(JSON.parse(fs.readFileSync(process.argv[3], "utf8")).traceEvents);
const { Renderer, Flows } = model.parsedTrace().data;
const self = [...Renderer.entryToNode].map(([entry, node]) => [entry.pid, entry.name, node.selfTime]);
console.log(JSON.stringify({ self, flows: Flows.flows.map(flow => flow.map(entry => [entry.pid, entry.name])) }));
