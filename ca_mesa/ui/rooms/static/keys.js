// The rooms whose keys this browser holds.
import { store, stored } from "./common.js";

export const myRooms = () => stored("rooms") ?? {};

export function remember(code, details) {
  store("rooms", { ...myRooms(), [code]: { opened: Date.now(), ...myRooms()[code], ...details } });
}

export function forget(code) {
  store("rooms", { ...myRooms(), [code]: undefined });
}
