// What this browser remembers. Where it refuses to store anything, the memory lasts until the tab closes.

const memory = new Map();

/** `shelf` is "sessionStorage" for what must not outlast the tab. */
export function kept(name, shelf = "localStorage") {
  try {
    return JSON.parse(window[shelf].getItem(`farside.${name}`)) ?? memory.get(name) ?? null;
  } catch {
    return memory.get(name) ?? null;
  }
}

export function keep(name, value, shelf = "localStorage") {
  try {
    window[shelf].setItem(`farside.${name}`, JSON.stringify(value));
  } catch {
    memory.set(name, value);
  }
}
