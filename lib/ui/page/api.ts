import { useEffect, useState } from "preact/hooks";
import type { ErrorReport } from "../../messages/errors.ts";
import type { Update } from "../feed.ts";
import type { READS } from "../reads.ts";
import type { WRITES } from "../writes.ts";
import { say } from "./say.ts";

const BURST_MS = 10;
const RETRY_MS = 1000;
/** The server sends something every five seconds. */
const SILENCE_MS = 20_000;

type Reads = typeof READS;
type Writes = typeof WRITES;
export type Reply<Name extends keyof Reads> = Awaited<ReturnType<Reads[Name]>>;
export type Input<Name extends keyof Writes> = Parameters<Writes[Name]>[1];
export type Failure = Pick<ErrorReport, "summary"> & Partial<ErrorReport>;

/** Addresses are relative, so each carries the page's own secret. Rejects with a Failure. */
async function request<Value>(address: string, options?: RequestInit): Promise<Value> {
  const body = await fetch(address, options)
    .then((response) => response.json())
    .catch(() => ({ error: { summary: say("ui.offlineHelp") } }));
  if (body.error) throw body.error;
  return body;
}

export function read<Name extends keyof Reads>(name: Name, input: Parameters<Reads[Name]>[1]): Promise<Reply<Name>> {
  const given = Object.entries(input).filter(([, value]) => value !== undefined);
  return request(`${name}?${new URLSearchParams(given as [string, string][])}`);
}

export function write<Name extends keyof Writes>(
  name: Name,
  input: Input<Name>,
  keepalive = false,
): Promise<Awaited<ReturnType<Writes[Name]>>> {
  return request(name, { method: "POST", body: JSON.stringify(input), keepalive });
}

export interface Reading<Value> {
  value?: Value;
  failure?: Failure;
}

/** Reads again when `version` changes, and every `everyMs`. Meanwhile the last value stays. */
export function useRead<Name extends keyof Reads>(
  name: Name,
  input: Parameters<Reads[Name]>[1],
  { version, everyMs }: { version?: string; everyMs?: number } = {},
): Reading<Reply<Name>> {
  const key = JSON.stringify([name, input]);
  const [last, setLast] = useState<Reading<Reply<Name>> & { key?: string }>({});
  useEffect(() => {
    let isWanted = true;
    let timer: number | undefined;
    const load = async (): Promise<void> => {
      const reading = await read(name, input).then(
        (value) => ({ value }),
        (failure: Failure) => ({ failure }),
      );
      if (!isWanted) return;
      setLast({ key, ...reading });
      if (everyMs) timer = window.setTimeout(load, everyMs);
    };
    load();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [key, version, everyMs]);
  return last.key === key ? last : {};
}

export function useFeed(run = ""): { update?: Update; isLost: boolean } {
  const [update, setUpdate] = useState<Update>();
  const [isLost, setLost] = useState(false);
  useEffect(() => {
    const address = new URL(`events?${new URLSearchParams({ run })}`, location.href.replace(/^http/, "ws"));
    let socket: WebSocket;
    let latest = "";
    let burst: number | undefined;
    let watchdog: number | undefined;
    const hangUp = (): void => {
      clearTimeout(watchdog);
      socket.onmessage = null;
      socket.onclose = null;
      socket.close();
    };
    const lose = (): void => {
      hangUp();
      setLost(true);
      watchdog = window.setTimeout(connect, RETRY_MS);
    };
    const expectMore = (): void => {
      clearTimeout(watchdog);
      watchdog = window.setTimeout(lose, SILENCE_MS);
    };
    function connect(): void {
      socket = new WebSocket(address);
      expectMore();
      socket.onclose = lose;
      // Each update is whole, so of a burst only the last is drawn, and the page never falls behind.
      socket.onmessage = ({ data }) => {
        expectMore();
        if (!data) return;
        latest = data;
        setLost(false);
        burst ??= window.setTimeout(() => {
          burst = undefined;
          setUpdate(JSON.parse(latest));
        }, BURST_MS);
      };
    }
    connect();
    return () => {
      clearTimeout(burst);
      hangUp();
    };
  }, [run]);
  return { update, isLost };
}

/** Sends one answer at a time, and keeps why the last was refused. */
export function useSending(): { isBusy: boolean; failure?: Failure; send(act: () => Promise<unknown>): void } {
  const [state, setState] = useState<{ isBusy: boolean; failure?: Failure }>({ isBusy: false });
  const send = (act: () => Promise<unknown>): void => {
    setState({ isBusy: true });
    act().then(
      () => setState({ isBusy: false }),
      (failure: Failure) => setState({ isBusy: false, failure }),
    );
  };
  return { ...state, send };
}
