// A memory for the `promotion` profile. It lives through restarts in an append-only journal.
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { serve } from "./serve.mjs";

const LASTING = ["session", "bounded", "durable"];

function classify({ role, text, durability, consent }) {
  if (consent === "explicit") return { durability: "durable", consent };
  if (durability === "turn" || LASTING.includes(durability)) {
    return { durability, consent: consent === "inferred" ? consent : "unknown" };
  }
  if (role === "user" && /\bremember that\b/i.test(text)) {
    return { durability: "durable", consent: "explicit" };
  }
  if (role === "user" && /\bI prefer\b/.test(text)) {
    return { durability: "durable", consent: "inferred" };
  }
  return { durability: "turn", consent: "unknown" };
}

class Memory {
  believed = [];
  promoted = [];

  constructor(directory) {
    this.journal = join(directory, "journal.jsonl");
    const lines = existsSync(this.journal) ? readFileSync(this.journal, "utf8").split("\n") : [];
    for (const line of lines.filter(Boolean)) this.#apply(JSON.parse(line));
  }

  #apply({ fact, ends }) {
    if (ends) {
      this.believed = this.believed.filter(({ durability }) => !ends.includes(durability));
      return;
    }
    this.believed.push(fact);
    if (LASTING.includes(fact.durability)) this.promoted.push(fact);
  }

  #write(entry) {
    appendFileSync(this.journal, JSON.stringify(entry) + "\n");
    this.#apply(entry);
  }

  observe({ fact }) {
    this.#write({ fact: { ...fact, ...classify(fact) } });
  }

  end_turn() {
    this.#write({ ends: ["turn"] });
  }

  reset() {} // nothing here is tied to the context

  end_conversation() {
    this.#write({ ends: ["turn", "session"] });
  }

  facts({ now }) {
    return this.believed.filter((fact) => fact.durability !== "bounded" || now < fact.expires);
  }

  records() {
    return this.promoted.map(({ span, durability, consent }) => ({ span, durability, consent }));
  }
}

await serve({ name: "journal memory", version: "1", profiles: [{ profile: "promotion" }] }, Memory);
