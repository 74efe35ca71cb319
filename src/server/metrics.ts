/** Upper bounds of the latency histogram, in seconds. */
const BUCKETS = [0.005, 0.025, 0.1, 0.5, 2.5, 10, 60, Infinity];

interface Series {
  readonly statuses: Map<number, number>;
  readonly buckets: number[];
  seconds: number;
}

/** One repository's request counts. Labels are route names and statuses, so they stay few. */
export class Metrics {
  readonly #routes = new Map<string, Series>();
  #refUpdates = 0;

  countRequest(route: string, status: number, seconds: number): void {
    const series = this.#routes.get(route) ??
      { statuses: new Map(), buckets: BUCKETS.map(() => 0), seconds: 0 };
    this.#routes.set(route, series);
    series.statuses.set(status, (series.statuses.get(status) ?? 0) + 1);
    series.buckets[BUCKETS.findIndex((bound) => seconds <= bound)] += 1;
    series.seconds += seconds;
  }

  countRefUpdates(count: number): void {
    this.#refUpdates += count;
  }

  /** Prometheus's text format, version 0.0.4. */
  render(): string {
    const routes = [...this.#routes];
    return [
      family(
        "waymark_requests_total counter",
        "Requests answered.",
        routes.flatMap(([route, { statuses }]) =>
          [...statuses].map(([status, count]) => `{route="${route}",status="${status}"} ${count}`)
        ),
      ),
      family(
        "waymark_request_seconds histogram",
        "Time until a response began.",
        routes.flatMap(([route, series]) => histogram(route, series)),
      ),
      family("waymark_ref_updates_total counter", "Refs moved over HTTP.", [
        ` ${this.#refUpdates}`,
      ]),
      family("process_resident_memory_bytes gauge", "Memory of the whole server.", [
        ` ${Deno.memoryUsage().rss}`,
      ]),
      family("process_start_time_seconds gauge", "When the server started.", [
        ` ${Math.floor(performance.timeOrigin / 1000)}`,
      ]),
    ].join("");
  }
}

function family(nameAndType: string, help: string, samples: string[]): string {
  const [name] = nameAndType.split(" ");
  const lines = samples.map((sample) => `${name}${sample}\n`);
  return `# HELP ${name} ${help}\n# TYPE ${nameAndType}\n${lines.join("")}`;
}

function histogram(route: string, { buckets, seconds }: Series): string[] {
  let total = 0;
  const samples = BUCKETS.map((bound, index) => {
    total += buckets[index];
    return `_bucket{route="${route}",le="${bound === Infinity ? "+Inf" : bound}"} ${total}`;
  });
  return [...samples, `_sum{route="${route}"} ${seconds}`, `_count{route="${route}"} ${total}`];
}
