// Asks the questions of examples/gate/policy.yaml through TypeSafe's own SDK, for comparison.
//   node systemone.mjs STATE QUESTIONS
import { TypeSafeClient, choice, noul, score } from "@typesafe-ai/sdk";

const [state, written] = process.argv.slice(2).map((text) => JSON.parse(text));
const builders = { choice, noul, score };
const questions = Object.fromEntries(written.map((one) => [one.name, builders[one.type](one.instructions, one.criteria)]));
await new TypeSafeClient().systemOne({ model: "jev-1.14.0", state, questions });
